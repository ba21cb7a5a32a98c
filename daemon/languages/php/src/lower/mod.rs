//! PHP syntax to facts. Classes, functions, constants and variables never share a namespace.

mod classes;
mod control;
mod docblock;
mod expressions;
mod functions;
mod names;
mod statements;

use fgd_common::FlowLowering;
use fgd_common::embedded::begin_template;
use fgd_facts::{Builder, DeclId, ExprId, Facts, Lexeme, LowerError};
use fgd_syntax::Lowering;
use rustc_hash::FxHashMap;

use crate::syntax::{GRAMMAR, Kind, Node};
use crate::{RULES, blade};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let tree = GRAMMAR.parse(source)?;
    let namespaces = tree
        .root()
        .children()
        .filter(|child| child.kind() == Kind::Namespace)
        .count();
    let mut lowerer = Lowerer::new(source);
    lowerer.nests_namespaces = namespaces > 1;
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

pub fn lower_blade(source: &str) -> Result<Facts, LowerError> {
    let mut lowerer = Lowerer::new(source);
    begin_template(&mut lowerer.builder);
    let blade = blade::scan(&mut lowerer.builder);
    for (variable, class) in blade.services {
        let ty = lowerer.class_name(class);
        let name = format!("${variable}");
        lowerer.builder.local(&name, class.end, ty, ExprId::UNKNOWN);
    }
    lowerer.lower_tree(&blade.code.parse(&GRAMMAR)?);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    nests_namespaces: bool,
    namespace: &'s str,
    /// The full name of each import, which a qualified name may start with.
    imported: FxHashMap<&'s str, String>,
    /// The properties that only a docblock gives a type, by class and name.
    documented_properties: FxHashMap<(DeclId, &'s str), DeclId>,
}

impl<'s> Lowerer<'s> {
    fn new(source: &'s str) -> Lowerer<'s> {
        Lowerer {
            builder: Builder::new(source, &RULES),
            nests_namespaces: false,
            namespace: "",
            imported: FxHashMap::default(),
            documented_properties: FxHashMap::default(),
        }
    }
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        let is_assignment = node.kind() == Kind::Statement && node.has(Kind::Assignment);
        if matches!(
            node.kind(),
            Kind::Statement | Kind::If | Kind::While | Kind::Return
        ) && !is_assignment
        {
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
                let args = self.arguments(node);
                self.builder.annotation(class, &args, node);
            }
            Kind::Block | Kind::Case => _ = self.visit_statements(node),
            Kind::Statement => self.statement(node),
            Kind::If => self.branch(node),
            Kind::While => self.loop_statement(node),
            Kind::Try | Kind::Switch => self.alternatives(node),
            Kind::Label => self.builder.lexeme(node, Lexeme::Label),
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
