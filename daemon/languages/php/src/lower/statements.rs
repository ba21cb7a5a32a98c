//! Statements that bind variables.

use fgd_common::FlowLowering;
use fgd_facts::{Access, Expr, ExprId, Flags, Lexeme, Namespace, ScopeKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let documented = self.documented(node, node.field(Field::Left));
        let value = self.visit_field(node, Field::Right);
        let is_new = |right: Node<'_>| self.builder.text(right).starts_with("new ");
        if let Some(target) = node.field(Field::Left)
            && node.field(Field::Right).is_some_and(is_new)
        {
            self.check_documented_property(target, value);
        }
        let value = self.builder.either(documented, value);
        node.fields(Field::Left)
            .for_each(|target| self.assign(target, value, node.end()));
        value
    }

    /// What an `@var` above `node` says that the target `assigned` is.
    fn documented(&mut self, node: Node<'_>, assigned: Option<Node<'_>>) -> ExprId {
        let name = assigned.map_or("", |target| self.builder.text(target));
        let tags = self.tags(node.start(), "var");
        let tag = tags
            .iter()
            .rfind(|tag| tag.ty.is_known() && (tag.variable.is_empty() || tag.variable == name));
        self.builder
            .instance(tag.map_or(ExprId::UNKNOWN, |tag| tag.ty))
    }

    /// `@var Cart $cart` above any statement gives the variable that type from there on.
    pub(super) fn documented_variables(&mut self, statement: Node<'_>) {
        for tag in self.tags(statement.start(), "var") {
            if tag.ty.is_known() && !tag.variable.is_empty() {
                let value = self.builder.instance(tag.ty);
                self.variable(tag.variable, statement.start(), value);
            }
        }
    }

    /// `assert($a instanceof B)` holds for the rest of the block.
    pub(super) fn statement(&mut self, node: Node<'_>) {
        let call = node.child(Kind::FunctionCall);
        let is_assert = |call: &Node<'_>| {
            call.first_child()
                .is_some_and(|name| matches!(self.builder.text(name), "assert" | "\\assert"))
        };
        let Some(arguments) = call
            .filter(is_assert)
            .and_then(|call| call.child(Kind::Arguments))
        else {
            self.visit_children(node);
            return;
        };
        if let Some(name) = call.and_then(Node::first_child) {
            self.builder.lexeme(name, Lexeme::Keyword);
        }
        for argument in arguments.children().filter_map(Node::first_child) {
            self.assertion(argument, node.end());
        }
    }

    fn assign(&mut self, target: Node<'_>, value: ExprId, from: u32) {
        match target.kind() {
            Kind::Variable => self.variable(self.builder.text(target), from, value),
            Kind::ByReference => target
                .children()
                .for_each(|inner| self.assign(inner, value, from)),
            Kind::Destructuring => target
                .children()
                .for_each(|inner| self.assign(inner, ExprId::UNKNOWN, from)),
            _ => {
                let name = target
                    .field(Field::Name)
                    .filter(|name| name.kind() == Kind::Name);
                let is_own = target
                    .field(Field::Object)
                    .is_some_and(|object| self.builder.text(object) == "$this");
                if is_own
                    && value.is_known()
                    && let Some(name) = name
                {
                    self.field(self.builder.text(name), None, ExprId::UNKNOWN, value);
                }
                self.visit_target(Some(target), Access::Write);
            }
        }
    }

    /// Nothing checks a docblock, so an object that is no instance of the `@var` overrules it.
    ///
    /// ```php
    /// /** @var Filter */ private $filter;
    /// $this->filter = new LegacyFilter();
    /// ```
    fn check_documented_property(&mut self, target: Node<'_>, value: ExprId) -> Option<()> {
        let written = self.builder.text(target);
        let mut prefixes = ["$this->", "self::$", "static::$"].into_iter();
        let name = prefixes.find_map(|prefix| written.strip_prefix(prefix))?;
        let class = self.builder.enclosing_type()?;
        let &property = self.documented_properties.get(&(class, name))?;
        let documented = self.builder.instance(self.builder.facts()[property].ty);
        let both = self.builder.union(value, documented);
        let unrelated = self.builder.expr(Expr::Without(both, documented));
        let held = self.builder.either(unrelated, documented);
        self.builder.decl(property).ty = self.builder.type_of(held);
        self.documented_properties.remove(&(class, name));
        Some(())
    }

    fn variable(&mut self, name: &str, from: u32, value: ExprId) {
        let is_global = self.builder.facts()[self.builder.scope()].kind == ScopeKind::Module;
        let decl = self.builder.local(name, from, ExprId::UNKNOWN, value);
        self.builder
            .decl(decl)
            .flags
            .set(Flags::FILE_LOCAL, is_global);
        self.builder.note_assignment(decl);
    }

    pub(super) fn foreach(&mut self, node: Node<'_>) {
        let mut parts = node.children();
        let items = self.visit_optional(parts.next());
        let iterator = self.builder.invoke(items, "getIterator", &[]);
        let iterator = self.builder.either(iterator, items);
        let target = parts.next();
        let item = target.and_then(|target| {
            if target.kind() == Kind::Pair {
                target.children().last()
            } else {
                Some(target)
            }
        });
        let documented = self.documented(node, item);
        let element = self.builder.invoke(iterator, "current", &[]);
        let element = self.builder.either(documented, element);
        match target {
            Some(pair) if pair.kind() == Kind::Pair => {
                for (target, value) in pair.children().zip([ExprId::UNKNOWN, element]) {
                    self.assign(target, value, pair.end());
                }
            }
            Some(target) => self.assign(target, element, target.end()),
            None => {}
        }
        parts.for_each(|body| self.loop_body(node.span(), &[], body));
    }

    pub(super) fn catch(&mut self, node: Node<'_>) {
        let ty = self.ty(node.field(Field::Type));
        let caught = self.builder.instance(ty);
        node.fields(Field::Name)
            .for_each(|name| self.assign(name, caught, name.end()));
        self.visit_field(node, Field::Body);
    }

    pub(super) fn read_variable(&mut self, node: Node<'_>) -> ExprId {
        match self.builder.text(node) {
            "$this" => self.builder.this(),
            name => self
                .builder
                .quiet_name(name, node.start(), Namespace::VALUE),
        }
    }
}
