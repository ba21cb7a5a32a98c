use fgd_facts::{DeclKind, Expr, ExprId, Flags, Meaning, ScopeId, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Call => self.call(node),
            Kind::Identifier if self.frame.locals.contains(self.b.text(node)) => {
                let name = self.b.text(node);
                self.b.quiet_name(if name == "_1" { "it" } else { name }, node.start(), Meaning::VALUE)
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
            Kind::Assignment if self.made_class(node) => ExprId::UNKNOWN,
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
                node.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern));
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

    /// In `case shape when Circle`, the variable `shape` is a `Circle`.
    fn case(&mut self, node: Node<'_>) -> ExprId {
        let subject = node.field(Field::Value).filter(|subject| self.frame.locals.contains(self.b.text(*subject)));
        let mut any = ExprId::UNKNOWN;
        for clause in node.children() {
            if clause.kind() != Kind::When {
                let value = self.visit(clause);
                any = if clause.is_field(Field::Value) { any } else { self.b.union(any, value) };
                continue;
            }
            let mut classes = ExprId::UNKNOWN;
            for part in clause.children().filter(|part| !part.is_field(Field::Body)) {
                match part.first_child().filter(|_| part.kind() == Kind::Other && part.is_field(Field::Pattern)) {
                    Some(tested) => {
                        let value = self.visit(tested);
                        let is_class = self.b.facts().last_name(value).contains(char::is_lowercase)
                            && matches!(tested.kind(), Kind::Constant | Kind::ScopeResolution);
                        classes = if is_class { self.b.union(classes, value) } else { classes };
                    }
                    None => self.pattern(part),
                }
            }
            if let Some(subject) = subject.filter(|_| classes.is_known()) {
                let proved = self.b.instance(classes);
                self.b.narrow(subject, proved, clause.span());
            }
            let value = self.visit_field(clause, Field::Body);
            any = self.b.union(any, value);
        }
        any
    }

    /// The names in a pattern are variables.
    fn pattern(&mut self, node: Node<'_>) {
        match (node.kind(), node.field(Field::Value)) {
            (Kind::Identifier, _) => self.assign(node, ExprId::UNKNOWN, node.span()),
            (Kind::KeywordPattern, Some(value)) => self.pattern(value),
            (Kind::KeywordPattern, None) => {
                node.fields(Field::Key).for_each(|key| self.frame.locals.add(self.b.text(key)))
            }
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
