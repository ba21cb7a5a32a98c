use fgd_facts::{DeclKind, Expr, ExprId, Flags, Meaning, ScopeId, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Call => self.call(node),
            Kind::Identifier if self.frame.locals.contains(self.b.text(node)) => {
                self.b.quiet_name(self.b.text(node), node.start(), Meaning::VALUE)
            }
            Kind::Identifier | Kind::Super => self.bare_call(node),
            Kind::Constant => self.b.name(node, Meaning::TYPE),
            Kind::ScopeResolution => {
                let base = match node.field(Field::Scope) {
                    Some(scope) => self.visit(scope),
                    None => self.b.expr(Expr::Module(ScopeId::FILE)),
                };
                node.field(Field::Name).map_or(base, |name| self.b.member(base, name, Meaning::TYPE))
            }
            Kind::InstanceVariable => {
                let this = self.b.this();
                self.b.quiet_member(this, self.b.text(node), Meaning::VALUE)
            }
            Kind::Itself => self.itself(),
            Kind::Nil => self.b.expr(Expr::Nothing),
            Kind::Assignment => {
                let value = self.visit_field(node, Field::Right);
                match node.field(Field::Left) {
                    Some(target) if node.has(Kind::Assign) => self.assign(target, value, node.span()),
                    target => _ = self.visit_optional(target),
                }
                value
            }
            Kind::Sequence => node.children().fold(ExprId::UNKNOWN, |last, statement| {
                let value = self.visit(statement);
                if matches!(statement.kind(), Kind::Rescue | Kind::Ensure) { last } else { value }
            }),
            Kind::Branch => {
                self.visit_field(node, Field::Condition);
                let [then, otherwise] =
                    [Field::Consequence, Field::Alternative].map(|field| self.visit_field(node, field));
                self.b.union(then, otherwise)
            }
            Kind::Binary if node.has(Kind::Or) => {
                let [left, right] = [Field::Left, Field::Right].map(|field| self.visit_field(node, field));
                self.b.union(left, right)
            }
            Kind::Return => {
                let values = node.first_child().map(|list| self.visit_each(list)).unwrap_or_default();
                if let [value] = values[..] {
                    self.b.returns(value);
                }
                ExprId::UNKNOWN
            }
            Kind::Block => {
                let (outer, known) = (self.b.open_block(node), self.frame.locals.len());
                self.parameters(node);
                self.visit_field(node, Field::Body);
                self.frame.locals.truncate(known);
                self.b.set_scope(outer);
                ExprId::UNKNOWN
            }
            Kind::Rescue | Kind::For => self.binding_clause(node),
            Kind::String | Kind::Symbol | Kind::Array | Kind::Hash | Kind::Integer => {
                self.visit_children(node);
                self.b.literal(match node.kind() {
                    Kind::String => "String",
                    Kind::Symbol => "Symbol",
                    Kind::Array => "Array",
                    Kind::Hash => "Hash",
                    _ => "Integer",
                })
            }
            _ => self.visit_children(node),
        }
    }

    /// `rescue Error => name` and `for name in items`.
    fn binding_clause(&mut self, node: Node<'_>) -> ExprId {
        let mut caught = ExprId::UNKNOWN;
        for part in node.children() {
            if part.is_field(Field::Exceptions) {
                let classes =
                    self.visit_each(part).into_iter().fold(ExprId::UNKNOWN, |any, class| self.b.union(any, class));
                caught = self.b.instance(classes);
            } else if part.is_field(Field::Variable) || part.is_field(Field::Pattern) {
                self.assign(
                    part.first_child().filter(|_| node.kind() == Kind::Rescue).unwrap_or(part),
                    caught,
                    part.span(),
                );
            } else {
                self.visit(part);
            }
        }
        ExprId::UNKNOWN
    }

    pub(super) fn assign(&mut self, target: Node<'_>, value: ExprId, whole: Span) {
        let name = self.b.text(target);
        let (kind, meaning) = match target.kind() {
            Kind::Identifier => (DeclKind::Variable, Meaning::VALUE),
            Kind::InstanceVariable => (DeclKind::Field, Meaning::VALUE),
            Kind::Constant => (DeclKind::Variable, Meaning::TYPE),
            Kind::Targets => return target.children().for_each(|part| self.assign(part, ExprId::UNKNOWN, whole)),
            Kind::Call => return self.setter_call(target, value),
            _ => {
                self.visit(target);
                return;
            }
        };
        let decl = self.b.local(name, whole.end, ExprId::UNKNOWN, value);
        (self.b.decl(decl).kind, self.b.decl(decl).meaning) = (kind, meaning);
        match (target.kind(), self.b.enclosing_type()) {
            (Kind::Constant, _) => self.b.expose(decl, target.span(), whole),
            (Kind::InstanceVariable, Some(class)) => self.b.decl(decl).scope = self.b.facts()[class].body,
            _ => {
                self.b.decl(decl).flags = Flags::FILE_LOCAL;
                self.frame.locals.add(name);
            }
        }
    }
}
