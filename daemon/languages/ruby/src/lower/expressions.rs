use fgd_facts::{DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Call => self.call(node),
            Kind::Identifier if self.frame.locals.contains(self.builder.text(node)) => {
                let name = self.builder.text(node);
                self.builder.quiet_name(
                    if name == "_1" { "it" } else { name },
                    node.start(),
                    Namespace::VALUE,
                )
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
            Kind::InstanceVariable => {
                let this = self.builder.this();
                self.builder
                    .quiet_member(this, self.builder.text(node), Namespace::VALUE)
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
                    target => _ = self.visit_optional(target),
                }
                value
            }
            Kind::Sequence => node.children().fold(ExprId::UNKNOWN, |last, statement| {
                let value = self.visit(statement);
                if matches!(statement.kind(), Kind::Rescue | Kind::Ensure) {
                    last
                } else {
                    value
                }
            }),
            Kind::Branch => {
                self.visit_field(node, Field::Condition);
                let [then, otherwise] = [Field::Consequence, Field::Alternative]
                    .map(|field| self.visit_field(node, field));
                self.builder.union(then, otherwise)
            }
            Kind::Binary if node.has(Kind::Or) => {
                let [left, right] =
                    [Field::Left, Field::Right].map(|field| self.visit_field(node, field));
                self.builder.union(left, right)
            }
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
            Kind::String | Kind::Symbol | Kind::Array | Kind::Hash | Kind::Integer => {
                self.visit_children(node);
                self.builder.literal(match node.kind() {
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

    /// In `case shape when Circle`, the variable `shape` is a `Circle`.
    fn case(&mut self, node: Node<'_>) -> ExprId {
        let subject = node
            .field(Field::Value)
            .filter(|subject| self.frame.locals.contains(self.builder.text(*subject)));
        let mut any = ExprId::UNKNOWN;
        for clause in node.children() {
            if clause.kind() != Kind::When {
                let value = self.visit(clause);
                any = if clause.is_field(Field::Value) {
                    any
                } else {
                    self.builder.union(any, value)
                };
                continue;
            }
            let mut classes = ExprId::UNKNOWN;
            for part in clause.children().filter(|part| !part.is_field(Field::Body)) {
                match part
                    .first_child()
                    .filter(|_| part.kind() == Kind::Other && part.is_field(Field::Pattern))
                {
                    Some(tested) => {
                        let value = self.visit(tested);
                        let is_class = self
                            .builder
                            .facts()
                            .last_name(value)
                            .contains(char::is_lowercase)
                            && matches!(tested.kind(), Kind::Constant | Kind::ScopeResolution);
                        classes = if is_class {
                            self.builder.union(classes, value)
                        } else {
                            classes
                        };
                    }
                    None => self.pattern(part),
                }
            }
            if let Some(subject) = subject.filter(|_| classes.is_known()) {
                let proved = self.builder.instance(classes);
                self.builder.narrow(subject, proved, clause.span());
            }
            let value = self.visit_field(clause, Field::Body);
            any = self.builder.union(any, value);
        }
        any
    }

    /// The names in a pattern are variables.
    fn pattern(&mut self, node: Node<'_>) {
        match (node.kind(), node.field(Field::Value)) {
            (Kind::Identifier, _) => self.assign(node, ExprId::UNKNOWN, node.span()),
            (Kind::KeywordPattern, Some(value)) => self.pattern(value),
            (Kind::KeywordPattern, None) => node
                .fields(Field::Key)
                .for_each(|key| self.frame.locals.add(self.builder.text(key))),
            (Kind::Pattern | Kind::RestParameter | Kind::KeywordRestParameter, _) => {
                node.children().for_each(|part| self.pattern(part))
            }
            _ => _ = self.visit(node),
        }
    }

    /// `rescue Error => name` and `for name in items`.
    fn binding_clause(&mut self, node: Node<'_>) -> ExprId {
        let mut caught = ExprId::UNKNOWN;
        for part in node.children() {
            if part.is_field(Field::Exceptions) {
                let classes = self
                    .visit_each(part)
                    .into_iter()
                    .fold(ExprId::UNKNOWN, |any, class| self.builder.union(any, class));
                caught = self.builder.instance(classes);
            } else if part.is_field(Field::Variable) || part.is_field(Field::Pattern) {
                self.assign(
                    part.first_child()
                        .filter(|_| node.kind() == Kind::Rescue)
                        .unwrap_or(part),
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
            _ => {
                self.visit(target);
                return;
            }
        };
        let decl = self.builder.local(name, whole.end, ExprId::UNKNOWN, value);
        (
            self.builder.decl(decl).kind,
            self.builder.decl(decl).namespace,
        ) = (kind, namespace);
        match (target.kind(), self.builder.enclosing_type()) {
            (Kind::Constant, _) => self.builder.expose(decl, target.span(), whole),
            (Kind::InstanceVariable, Some(class)) => {
                self.builder.decl(decl).scope = self.builder.facts()[class].body
            }
            _ => {
                self.builder.decl(decl).flags = Flags::FILE_LOCAL;
                self.frame.locals.add(name);
            }
        }
    }
}
