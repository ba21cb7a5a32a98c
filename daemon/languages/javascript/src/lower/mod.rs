//! JavaScript and TypeScript syntax to facts.
//!
//! A bare name never finds a member, so no code is lowered inside a scope of members: each member
//! is lowered in the scope around its class or object, and then filed under the right one by its
//! [`Site`].

mod ambient;
mod assertions;
mod assignments;
mod calls;
mod casts;
mod classes;
mod components;
mod control;
mod definitions;
mod discriminants;
mod expectations;
mod expressions;
mod functions;
mod imports;
mod jsdoc;
mod jsx;
mod mapped;
mod narrowing;
mod objects;
mod prototypes;
mod sites;
mod types;
mod variables;

use fgd_facts::{Builder, DeclId, ExprId, Facts, LowerError, Name, Namespace, ScopeId, Special};
use fgd_syntax::Lowering;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::components::is_angular_template;
use self::components::{Component, Framework};

use self::mapped::Mapping;
use self::sites::Holder;
use crate::RULES;
use crate::syntax::{Dialect, Kind, Node};

/// Members that stand for syntax. The prelude declares them for the standard types.
const CALLED: &str = Special::Call.text();
const INDEXED: &str = "<index>";
const ANY_MEMBER: &str = Special::AnyMember.text();
const AWAITED: &str = "<awaited>";
const ITERATED: &str = "<element>";

/// How a class is named after `new`, `extends` and `instanceof`.
const CLASS: Namespace = Namespace::CALL.union(Namespace::TYPE);

pub fn lower(source: &str, extension: &str) -> Result<Facts, LowerError> {
    if let Some(framework) = Framework::of(extension) {
        return components::lower(source, framework);
    }
    let mut lowerer = Lowerer::new(source);
    // The sources of WiX installers are XML, and share their extension with the scripts of mini
    // programs.
    if extension != "wxs"
        || !source
            .trim_start_matches('\u{feff}')
            .trim_ascii_start()
            .starts_with('<')
    {
        lowerer.lower_script(Dialect::of(extension, source), &[])?;
    }
    Ok(lowerer.with_inline_templates().finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    /// Types are written in the code. Otherwise they are in JSDoc, and assignments declare members.
    is_typed: bool,
    /// Inside `declare`, where everything is exported.
    is_ambient: bool,
    /// The file has no import or export, so every other sees what it declares.
    is_global_file: bool,
    function: FunctionState,
    component: Component,
    /// The declarations so far, for the statements that add to an earlier one.
    declared: FxHashMap<(ScopeId, Name), DeclId>,
    /// What takes the members that are assigned through a declaration, where that is not its own
    /// body.
    holders: FxHashMap<DeclId, Holder>,
    /// The local functions that have been given properties.
    functions_with_properties: FxHashSet<DeclId>,
    /// Variables that take their type from what is later put in them, with the number of values so
    /// far.
    evolving: FxHashMap<DeclId, u8>,
    /// The names that are written before `.prototype`.
    constructors: FxHashSet<&'s str>,
    /// What this file adds to the prototypes of classes that it does not declare, by the path that
    /// names each.
    extensions: FxHashMap<(ScopeId, &'s str), DeclId>,
    /// The names that TypeScript code has imported.
    erasable_imports: Vec<DeclId>,
    /// The functions that are proved to assert a condition, each with what [`Lowerer::find`] gives
    /// for its name unless something hides it.
    assertions: FxHashMap<&'s str, Option<DeclId>>,
    /// Inside a mapped type, what its `Source[Key]` stands for.
    mapping: Option<Mapping<'s>>,
    /// Where the literal of `module.exports = { … }` starts.
    exported_literal: Option<u32>,
    /// How many comments have been searched for type definitions.
    documented_comments: usize,

    /// Values of the primitive types, made once.
    string: ExprId,
    number: ExprId,
    boolean: ExprId,
}

/// What is known about the function being lowered.
#[derive(Clone, Copy, Default)]
struct FunctionState {
    receiver: Receiver,
    /// Where `var` declares.
    scope: ScopeId,
    /// A value of the return type.
    expected: ExprId,
    /// That type is not written, but comes from what the function is passed to.
    is_expectation_inferred: bool,
    yielded: ExprId,
    reads_arguments: bool,
    /// Inside the value of a top-level variable, where the keys of literals are symbols.
    lists_keys: bool,
}

/// What `this` is.
#[derive(Clone, Copy, Default)]
struct Receiver {
    value: ExprId,
    /// The class that `super` starts from, and in which `this.name = …` declares a field.
    class: Option<DeclId>,
}

impl<'s> Lowerer<'s> {
    fn new(source: &'s str) -> Lowerer<'s> {
        let mut builder = Builder::new(source, &RULES);
        let [string, number, boolean] =
            ["String", "Number", "Boolean"].map(|name| builder.literal(name));
        Lowerer {
            builder,
            is_typed: false,
            is_ambient: false,
            is_global_file: false,
            function: FunctionState::default(),
            component: Component::default(),
            declared: FxHashMap::with_capacity_and_hasher(source.len() / 128, Default::default()),
            holders: FxHashMap::default(),
            functions_with_properties: FxHashSet::default(),
            evolving: FxHashMap::default(),
            constructors: FxHashSet::default(),
            extensions: FxHashMap::default(),
            erasable_imports: Vec::new(),
            assertions: FxHashMap::default(),
            mapping: None,
            exported_literal: None,
            documented_comments: 0,

            string,
            number,
            boolean,
        }
    }

    fn finish(mut self) -> Facts {
        self.mark_erased_imports();
        self.builder.finish()
    }

    /// Lowers the `regions` of the source as one script; none means all of it.
    fn lower_script(
        &mut self,
        dialect: Dialect,
        regions: &[fgd_facts::Span],
    ) -> Result<(), LowerError> {
        let tree = dialect.parse(self.builder.source(), regions)?;
        self.is_typed = dialect != Dialect::JavaScript;
        if self.is_typed {
            self.note_global_file(tree.root());
        } else {
            self.find_constructors();
        }
        self.lower_tree(&tree);
        if !self.is_typed {
            self.documented_types();
        }
        Ok(())
    }
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Import => self.import(node),
            Kind::Export => self.export(node),
            Kind::Variables
            | Kind::FunctionDeclaration
            | Kind::ClassDeclaration
            | Kind::Interface
            | Kind::TypeAlias
            | Kind::Enum
            | Kind::Namespace
            | Kind::Ambient
            | Kind::ImportAlias => _ = self.declaration(node, node.span(), self.is_ambient),
            Kind::Block | Kind::For => self.block(node),
            Kind::Switch => self.switch(node),
            Kind::ExpressionStatement => self.statement(node),
            Kind::If | Kind::While => self.branch(node),
            Kind::ForIn => self.for_in(node),
            Kind::Catch => self.catch(node),
            Kind::Return => self.returned(node.first_child()),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
