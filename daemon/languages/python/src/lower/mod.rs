//! Python syntax to facts.

mod bindings;
mod control;
mod definitions;
mod expressions;
mod filling;
mod frameworks;
mod imports;
mod literals;
mod narrowing;
mod types;

use fgd_common::FlowLowering;
use fgd_facts::{
    Access, Builder, DeclId, ExprId, Facts, Lexeme, LowerError, Namespace, Outline, ScopeId, Sym,
};
use fgd_syntax::Lowering;
use rustc_hash::FxHashSet;

use self::filling::EmptyContainers;
use self::imports::Origins;
use crate::syntax::{self, Kind, Node};
use crate::{NOTEBOOK, RULES, notebook};

/// Python has one namespace, so any name can find any declaration.
const ANY: Namespace = Namespace::all();

pub fn lower(source: &str, extension: &str) -> Result<Facts, LowerError> {
    let mut builder = Builder::new(source, &RULES);
    let is_notebook = extension == NOTEBOOK;
    // Each cell is parsed alone, so that an unfinished one spoils no other.
    let trees = if is_notebook {
        let cells = notebook::cells(&mut builder);
        let trees = cells.iter().map(|cell| cell.parse(&syntax::GRAMMAR));
        trees.collect::<Result<_, _>>()?
    } else {
        vec![syntax::parse(source)?]
    };
    let mut lowerer = Lowerer {
        builder,
        is_stub_file: extension == "pyi",
        function: FunctionState::default(),
        exposed: FxHashSet::default(),
        origins: Origins::new(source, &trees),
        containers: EmptyContainers::default(),
        metadata: Vec::new(),
        only_for_types: false,
        in_fallback: false,
    };
    if is_notebook || source.contains("\nif __name__") {
        lowerer.builder.outline(Outline::Script);
    }
    if let Some(first) = trees.first() {
        lowerer.docstring(DeclId::MODULE, first.root());
    }
    trees.iter().for_each(|tree| lowerer.lower_tree(tree));
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    is_stub_file: bool,
    function: FunctionState<'s>,
    /// The variables and fields that are symbols already; later assignments to them are not.
    exposed: FxHashSet<(ScopeId, Sym)>,
    origins: Origins<'s>,
    containers: EmptyContainers<'s>,
    /// The extras of the latest `Annotated[T, extra]`, for the declaration that it is written on.
    metadata: Vec<ExprId>,
    /// Inside `if TYPE_CHECKING:`.
    only_for_types: bool,
    /// Inside a branch for another platform or version, or a fallback after `except`.
    in_fallback: bool,
}

/// What is known about the function being lowered.
#[derive(Clone, Default)]
struct FunctionState<'s> {
    /// The name of `self` or `cls`, and its class.
    receiver: Option<(&'s str, DeclId)>,
    /// The `T` of `self: T` or `cls: type[T]`, which is the older way to write `Self`.
    self_type: Option<&'s str>,
    /// Names declared `global` or `nonlocal`.
    outer_names: Vec<&'s str>,
    /// Variables with an annotation, which later assignments fall back to.
    annotated: Vec<(&'s str, ExprId)>,
    /// The name of `**kwargs`.
    keywords: Option<&'s str>,
    /// The model that it is given, if it receives a model's signal.
    signal_instance: Option<ExprId>,
    /// The written return type.
    returned: ExprId,
    yielded: Option<ExprId>,
    /// In the body of an enum, an instance of it.
    enum_member: ExprId,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Import => self.import(node),
            Kind::ImportFrom => self.import_from(node),
            Kind::FutureImport => self.builder.lexeme(node, Lexeme::Keyword),
            Kind::Decorated => self.decorated(node),
            Kind::Function => self.function(node, node, &[], None),
            Kind::Class => self.class(node, node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Block => _ = self.visit_statements(node),
            Kind::Return => {
                let value = self.visit_optional(node.first_child());
                self.builder.returns(value);
            }
            Kind::Global => {
                for name in node.children() {
                    self.function.outer_names.push(self.builder.text(name));
                    self.builder.name(name, ANY);
                }
            }
            Kind::Assert => {
                let mut parts = node.children();
                if let Some(test) = parts.next() {
                    self.assertion(test, node.end());
                }
                self.visit_optional(parts.next());
            }
            Kind::Delete => _ = self.visit_target(node.first_child(), Access::Write),
            Kind::AugmentedAssignment => self.augmented_assignment(node),
            Kind::Try => self.try_statement(node),
            Kind::If => self.branch(node),
            Kind::For | Kind::While => self.loop_statement(node),
            Kind::WithItem => self.with_item(node),

            Kind::Match => self.match_statement(node),
            Kind::Assignment => return self.assignment(node),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
