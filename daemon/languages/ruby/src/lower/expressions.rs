use fgd_common::FlowLowering;
use fgd_facts::{Access, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, ScopeId, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Call => self.call(node),
            Kind::Identifier if self.frame.locals.contains(self.builder.text(node)) => {
                self.read_variable(node)
            }
            Kind::Identifier | Kind::Super => self.bare_call(node),
            Kind::Constant => self.builder.name(node, Namespace::TYPE),
            Kind::ScopeResolution => {
                let base = match node.field(Field::Scope) {
                    Some(scope) => self.visit(scope),
                    None => self.builder.expr(Expr::Module(ScopeId::FILE)),
                };
                node.field(Field::Name).map_or(base, |name| {
                    self.builder.member(base, name, Namespace::TYPE)
                })
            }
            Kind::InstanceVariable if self.is_view => self.controller_variable(node),
            Kind::InstanceVariable if self.is_in_example() => self.read_variable(node),
            Kind::InstanceVariable => {
                let this = self.builder.this();
                self.builder.member(this, node, Namespace::VALUE)
            }
            Kind::Itself => self.itself(),
            Kind::Nil => self.builder.expr(Expr::Nothing),
            Kind::Assignment if self.made_class(node) => ExprId::UNKNOWN,
            Kind::Assignment => {
                let value = self.visit_field(node, Field::Right);
                match node.field(Field::Left) {
                    Some(target) if node.has(Kind::Assign) => {
                        self.assign(target, value, node.span())
                    }
                    target => _ = self.visit_target(target, Access::ReadWrite),
                }
                value
            }
            Kind::Sequence => self.sequence(node),
            Kind::Branch | Kind::Unless => self.branch(node),
            Kind::Loop => self.loop_statement(node),
            Kind::Binary => self.condition(node).value,
            Kind::Pair => self.pair(node),
            Kind::Return => {
                let values = node
                    .first_child()
                    .map(|list| self.visit_each(list))
                    .unwrap_or_default();
                if let [value] = values[..] {
                    self.builder.returns(value);
                }
                ExprId::UNKNOWN
            }
            Kind::Block => {
                self.block(node, ExprId::UNKNOWN, "");
                ExprId::UNKNOWN
            }
            Kind::Yield => {
                self.yield_values(node);
                ExprId::UNKNOWN
            }
            Kind::Case => self.case(node),
            Kind::Match => {
                self.visit_field(node, Field::Value);
                node.fields(Field::Pattern)
                    .for_each(|pattern| self.pattern(pattern));
                ExprId::UNKNOWN
            }
            Kind::Rescue | Kind::For => self.binding_clause(node),
            Kind::String
            | Kind::Symbol
            | Kind::Key
            | Kind::Word
            | Kind::Array
            | Kind::Hash
            | Kind::Integer => self.literal(node),
            _ => self.visit_children(node),
        }
    }

    pub(super) fn read_variable(&mut self, node: Node<'_>) -> ExprId {
        self.builder.lexeme(node, Lexeme::Local);
        let name = match self.builder.text(node) {
            "_1" => "it",
            name => name,
        };
        self.builder
            .quiet_name(name, node.start(), Namespace::VALUE)
    }

    pub(super) fn assign(&mut self, target: Node<'_>, value: ExprId, whole: Span) {
        let name = self.builder.text(target);
        let (kind, namespace) = match target.kind() {
            Kind::Identifier => (DeclKind::Variable, Namespace::VALUE),
            Kind::InstanceVariable => (DeclKind::Field, Namespace::VALUE),
            Kind::Constant => (DeclKind::Variable, Namespace::TYPE),
            Kind::Targets => {
                return target
                    .children()
                    .for_each(|part| self.assign(part, ExprId::UNKNOWN, whole));
            }
            Kind::Call => return self.setter_call(target, value),
            // Anywhere else, the first name could be that of an outer module.
            Kind::ScopeResolution
                if self.builder.scope() == ScopeId::FILE && target.field(Field::Name).is_some() =>
            {
                return self.assign_in_module(target, value, whole);
            }
            _ => {
                self.visit(target);
                return;
            }
        };
        let decl = self.builder.local(name, whole.end, ExprId::UNKNOWN, value);
        self.builder.decl(decl).kind = kind;
        self.builder.decl(decl).namespace = namespace;
        match (target.kind(), self.builder.enclosing_type()) {
            (Kind::Constant, _) => self.builder.expose(decl, target.span(), whole),
            (Kind::InstanceVariable, Some(class)) => {
                self.builder.decl(decl).scope = self.builder.facts()[class].body;
                self.visit_target(Some(target), Access::Write);
            }
            (Kind::InstanceVariable, None) if let Some(group) = self.hooked_group => {
                self.builder.decl(decl).scope = group;
                self.builder.visible_from(decl, 0);
                self.builder.lexeme(target, Lexeme::Local);
            }
            _ => {
                self.builder.decl(decl).flags = Flags::FILE_LOCAL;
                self.frame.locals.add(name);
                self.builder.lexeme(target, Lexeme::Local);
                self.builder.note_assignment(decl);
            }
        }
    }
}
