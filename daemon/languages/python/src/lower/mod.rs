//! Python syntax to facts.

mod bindings;
mod control;
mod definitions;
mod expressions;
mod flow;
mod imports;
mod types;

use fgd_facts::{Builder, DeclId, ExprId, Facts, LowerError, Namespace, Outline, ScopeId, Sym};
use fgd_syntax::Lowering;
use rustc_hash::FxHashSet;

use self::flow::Flow;
use crate::RULES;
use crate::syntax::{Field, GRAMMAR, Kind, Node, without_type_defaults};

/// Python has one namespace, so any name can find any declaration.
const ANY: Namespace = Namespace::all();

pub fn lower(source: &str, is_stub_file: bool) -> Result<Facts, LowerError> {
    let mut tree = GRAMMAR.parse(source)?;
    if let Some(repaired) = tree
        .first_error()
        .and_then(|_| without_type_defaults(source))
    {
        tree = GRAMMAR.parse(&repaired)?;
    }
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        is_stub_file,
        function: FunctionState::default(),
        exposed: FxHashSet::default(),
        block_end: u32::MAX,
        only_for_types: false,
        in_fallback: false,
    };
    if source.contains("\nif __name__") {
        lowerer.builder.outline(Outline::Script);
    }
    lowerer.docstring(DeclId::MODULE, tree.root());
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    is_stub_file: bool,
    function: FunctionState<'s>,
    /// The variables and fields that are symbols already; later assignments to them are not.
    exposed: FxHashSet<(ScopeId, Sym)>,
    /// Where the current block ends, and with it what an `assert` or an early exit proves.
    block_end: u32,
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
    flow: Flow<'s>,
    /// The paths, such as `self.node`, that something is proved about.
    narrowed_paths: FxHashSet<&'s str>,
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
            Kind::FutureImport => {}
            Kind::Decorated => self.decorated(node),
            Kind::Function => self.function(node, node, &[]),
            Kind::Class => self.class(node, node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Block => {
                let outer = std::mem::replace(&mut self.block_end, node.end());
                self.visit_children(node);
                self.block_end = outer;
            }
            Kind::Return => {
                let value = self.visit_optional(node.first_child());
                self.builder.returns(value);
            }
            Kind::Global => self
                .function
                .outer_names
                .extend(node.children().map(|name| self.builder.text(name))),
            Kind::Assert => self.assertion(node),
            Kind::If => self.branch(node),
            Kind::For => {
                self.loop_variable(node);
                self.visit_field(node, Field::Body);
                self.visit_field(node, Field::Alternative);
            }
            Kind::WithItem => self.with_item(node),
            Kind::Except => self.except(node),
            Kind::Match => self.match_statement(node),
            Kind::Assignment => return self.assignment(node),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
