use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Namespace, ScopeId};
use fgd_syntax::Lowering;

use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn variable(&mut self, name: &str, from: u32, ty: ExprId, value: ExprId) -> DeclId {
        let decl = self
            .builder
            .local(if name == "_" { "" } else { name }, from, ty, value);
        self.builder.decl(decl).namespace = ANY;
        decl
    }

    /// One line of `var` or `const`.
    pub(super) fn value_spec(&mut self, node: Node<'_>) {
        let whole = self.whole_spec(node);
        let names: Vec<_> = node
            .children()
            .filter(|child| child.is_field(Field::Name))
            .collect();
        let mut ty = self.visit_field(node, Field::Type);
        let literal = node
            .field(Field::Value)
            .and_then(|list| list.child(Kind::FunctionLiteral));
        // `var run = func() {}` outside any function is one.
        if self.builder.scope() == ScopeId::FILE
            && let [name] = names[..]
            && let Some(literal) = literal
        {
            let function = self.symbol(DeclKind::Function, name, whole);
            return self.signature_and_body(function, literal);
        }
        let values = self.values(node.field(Field::Value), names.len());
        // A constant with neither type nor value repeats the line above.
        if ty.is_known() || node.field(Field::Value).is_some() {
            self.repeated_type = ty;
        } else {
            ty = self.repeated_type;
        }
        for (name, value) in names.into_iter().zip(values) {
            let decl = self.variable(self.builder.text(name), node.end(), ty, value);
            if self.builder.scope() == ScopeId::FILE && self.builder.text(name) != "_" {
                self.builder.expose(decl, name.span(), whole);
            }
        }
    }

    pub(super) fn short_variables(&mut self, node: Node<'_>) {
        let names: Vec<_> = node
            .field(Field::Left)
            .into_iter()
            .flat_map(Node::children)
            .collect();
        let values = self.values(node.field(Field::Right), names.len());
        for (name, value) in names.into_iter().zip(values) {
            self.variable(self.builder.text(name), node.end(), ExprId::UNKNOWN, value);
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        if let (Some(targets), Some(values)) = (node.field(Field::Left), node.field(Field::Right)) {
            let access = self.builder.access_by_operator(targets, values);
            targets
                .children()
                .for_each(|target| self.builder.assigns(target, access));
        }
        self.visit_children(node);
    }

    /// What each of `count` variables gets from a list of values, from one call, or from a "comma
    /// ok" form.
    fn values(&mut self, written: Option<Node<'_>>, count: usize) -> Vec<ExprId> {
        let nodes: Vec<_> = match written {
            Some(list) if list.kind() == Kind::ExpressionList => list.children().collect(),
            single => Vec::from_iter(single),
        };
        let mut values: Vec<_> = nodes.iter().map(|&node| self.visit(node)).collect();
        if count > 1
            && matches!(values[..], [only] if matches!(self.builder.facts()[only], Expr::Call { .. }))
        {
            return (0..count)
                .map(|index| self.builder.item(values[0], index))
                .collect();
        }
        values.resize(count, ExprId::UNKNOWN);
        values
    }

    pub(super) fn range_clause(&mut self, node: Node<'_>) {
        let ranged = self.visit_field(node, Field::Right);
        let names = node.field(Field::Left).into_iter().flat_map(Node::children);
        for (name, part) in names.zip(["__key", "__value"]) {
            let value = self.builder.quiet_member(ranged, part, Namespace::VALUE);
            self.variable(self.builder.text(name), node.end(), ExprId::UNKNOWN, value);
        }
    }

    /// In a case that lists one type, the variable has that type.
    pub(super) fn type_switch(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        let name = node
            .field(Field::Alias)
            .map_or("", |alias| self.builder.text(alias));
        for part in node.children().filter(|part| !part.is_field(Field::Alias)) {
            if part.is_field(Field::Value) {
                let subject = self.visit(part);
                self.variable(name, part.end(), ExprId::UNKNOWN, subject);
            } else if part.kind() == Kind::TypeCase {
                let switch = self.builder.open_block(part);
                let (types, body): (Vec<_>, Vec<_>) = part
                    .children()
                    .partition(|child| child.is_field(Field::Type));
                let cases: Vec<_> = types.iter().map(|&ty| self.visit(ty)).collect();
                if let ([only], [written]) = (&cases[..], &types[..]) {
                    self.variable(name, written.end(), *only, ExprId::UNKNOWN);
                }
                body.into_iter()
                    .for_each(|statement| _ = self.visit(statement));
                self.builder.set_scope(switch);
            } else {
                self.visit(part);
            }
        }
        self.builder.set_scope(outer);
    }
}
