//! Rust syntax to facts.
//!
//! References are erased: `&T`, `&mut T` and `T` are one type. Syntax that calls a method without
//! naming it uses the prelude's members that start with two underscores.

mod attributes;
mod control;
mod data;
mod expressions;
mod formats;
mod functions;
mod imports;
mod items;
mod macros;
mod paths;
mod patterns;
mod token_trees;
mod types;

use fgd_facts::{Builder, DeclId, ExprId, Facts, LowerError, ScopeId, Specifier};
use fgd_syntax::Lowering;
use rustc_hash::FxHashMap;

use self::attributes::Attributes;
use self::macros::Expanding;
use crate::RULES;
use crate::macros::{Macros, Parsed};
use crate::syntax::{Kind, Node};
use crate::tokens::Tokens;

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let tokens = Tokens::new(source);
    let Parsed {
        tree,
        macros,
        error,
    } = crate::macros::parse(&tokens)?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        tokens: &tokens,
        macros: &macros,
        root: tree.root(),
        attributes: Attributes::default(),
        is_inactive: false,
        derives_clap: false,
        wrapper: "",
        conditions: Vec::new(),
        modules: Vec::new(),
        self_type: ExprId::UNKNOWN,
        associated_types: Vec::new(),
        type_parameters: Vec::new(),
        hole: ExprId::UNKNOWN,
        iterated: ExprId::UNKNOWN,
        broken: ExprId::UNKNOWN,
        untyped: FxHashMap::default(),
        expanding: None,
        transcribers: FxHashMap::default(),
        specifiers: FxHashMap::default(),
    };
    lowerer.builder.add_comments(&tokens.comments);
    error
        .into_iter()
        .for_each(|offset| lowerer.builder.syntax_error(offset));
    lowerer.module_doc();
    lowerer.lower_fragment(&tree);
    lowerer.rename_extensions_of_aliases();
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    tokens: &'s Tokens<'s>,
    macros: &'s Macros<'s>,
    root: Node<'s>,
    /// Those of the item being lowered.
    attributes: Attributes<'s>,
    /// Under a `cfg` that does not hold.
    is_inactive: bool,
    /// The file has derived one of the traits of clap, whose attributes hold expressions.
    derives_clap: bool,
    /// The name of the macro whose input the current items are.
    wrapper: &'s str,
    /// All such macros around the current position. Each may put a `cfg` on its input.
    conditions: Vec<&'s str>,
    /// The inline modules around the current position, outermost first.
    modules: Vec<(&'s str, ScopeId)>,
    self_type: ExprId,
    /// Those that the current `impl` defines.
    associated_types: Vec<(&'s str, DeclId)>,
    /// Those in scope, for a `where` clause to add bounds to.
    type_parameters: Vec<(&'s str, DeclId)>,
    /// What `_` stands for in the type being lowered.
    hole: ExprId,
    /// The receiver of the latest `collect()`.
    iterated: ExprId,
    /// What the innermost `loop` is left with.
    broken: ExprId,
    /// The function's variables whose type a later statement is to give.
    untyped: FxHashMap<&'s str, DeclId>,
    expanding: Option<Expanding<'s>>,
    /// The parsed body of each transcriber, by its offset.
    transcribers: FxHashMap<u32, Option<Node<'s>>>,
    specifiers: FxHashMap<Specifier<&'s str>, ExprId>,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::SourceFile | Kind::Declarations | Kind::Error => _ = self.statements(node),
            Kind::Use => self.use_declaration(node),
            Kind::ExternCrate => self.extern_crate(node),
            Kind::Mod => self.module(node),
            Kind::Struct => self.structure(node),
            Kind::FieldDeclaration => self.field(node),
            Kind::Enum => self.enumeration(node),
            Kind::Variant => self.variant(node),
            Kind::Trait => self.trait_item(node),
            Kind::Impl => self.impl_item(node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Constant => self.constant(node),
            Kind::Function => self.function(node),
            Kind::Let => self.let_declaration(node),
            Kind::Attribute
            | Kind::InnerAttribute
            | Kind::Visibility
            | Kind::Lifetime
            | Kind::TokenTree => {}
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
