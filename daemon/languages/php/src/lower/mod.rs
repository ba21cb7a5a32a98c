//! PHP syntax to facts. Classes, functions, constants and variables never share a namespace.

mod classes;
mod docblock;
mod expressions;
mod functions;
mod names;
mod statements;

use fgd_facts::{Builder, ExprId, Facts, LowerError, UseKind};
use fgd_syntax::Lowering;
use rustc_hash::FxHashMap;

use crate::RULES;
use crate::syntax::{Field, GRAMMAR, Kind, Node};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let tree = GRAMMAR.parse(source)?;
    let namespaces = tree
        .root()
        .children()
        .filter(|child| child.kind() == Kind::Namespace)
        .count();
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        namespace: "",
        imported: FxHashMap::default(),
        nests_namespaces: namespaces > 1,
        block_end: u32::MAX,
    };
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    nests_namespaces: bool,
    namespace: &'s str,
    /// The full name of each import, which a qualified name may start with.
    imported: FxHashMap<&'s str, String>,
    /// Where the current block ends, and with it what an early exit proves.
    block_end: u32,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        let is_assignment = node.kind() == Kind::Statement && node.has(Kind::Assignment);
        if matches!(node.kind(), Kind::Statement | Kind::If | Kind::Return) && !is_assignment {
            self.documented_variables(node);
        }
        match node.kind() {
            Kind::Namespace => self.namespace(node),
            Kind::Imports => self.imports(node),
            Kind::Include => self.include(node),
            Kind::Class | Kind::Interface | Kind::Trait | Kind::Enum => self.class(node),
            Kind::TraitUse => self.use_traits(node),
            Kind::Properties => self.properties(node),
            Kind::Constants => self.constants(node),
            Kind::EnumCase => self.enum_case(node),
            Kind::Function => self.function(node),
            Kind::Attribute => {
                let class = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |name| self.class_name(name));
                self.builder.mark(class, UseKind::Decorator);
                self.visit_field(node, Field::Parameters);
            }
            Kind::Block => {
                let outer = std::mem::replace(&mut self.block_end, node.end());
                self.visit_children(node);
                self.block_end = outer;
            }
            Kind::Statement => self.statement(node),
            Kind::If => self.branch(node),
            Kind::Foreach => self.foreach(node),
            Kind::Catch => self.catch(node),
            Kind::Return => {
                let value = self.visit_optional(node.first_child());
                self.builder.returns(value);
            }
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
