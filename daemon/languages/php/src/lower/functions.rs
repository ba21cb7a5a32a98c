use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::docblock::Tag;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let kind = match (
            self.builder.facts()[self.builder.scope()].kind,
            self.builder.text(name),
        ) {
            (ScopeKind::Members, "__construct") => DeclKind::Constructor,
            (ScopeKind::Members, _) => DeclKind::Method,
            _ => DeclKind::Function,
        };
        let decl = self.builder.symbol(kind, name, node);
        let mut flags = Flags::empty();
        flags.set(Flags::STATIC, node.has(Kind::Static));
        flags.set(
            Flags::PRIVATE,
            node.child(Kind::Visibility)
                .is_some_and(|word| self.builder.text(word) == "private"),
        );
        flags.set(Flags::ABSTRACT, node.field(Field::Body).is_none());
        let mut attributes = node
            .field(Field::Attributes)
            .into_iter()
            .flat_map(Node::children)
            .flat_map(Node::children);
        flags.set(
            Flags::TEST,
            attributes
                .any(|attribute| self.builder.text(attribute).rsplit('\\').next() == Some("Test")),
        );
        self.builder.decl(decl).flags = flags;
        self.builder.decl(decl).namespace = Namespace::CALL;
        self.bind_in_lower_case(decl);
        self.signature_and_body(decl, node);
    }

    /// Pest's `it('adds up', function () { … })` is a test with that name.
    pub(super) fn pest_test(&mut self, call: Node<'_>) {
        let is_test = call
            .first_child()
            .is_some_and(|name| matches!(self.builder.text(name), "it" | "test"));
        let mut arguments = call
            .child(Kind::Arguments)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(Node::first_child);
        let title = arguments
            .next()
            .filter(|title| title.kind() == Kind::String)
            .and_then(Node::first_child);
        if let Some((title, body)) = title
            .zip(arguments.next())
            .filter(|(_, body)| is_test && body.kind() == Kind::Closure)
        {
            let decl = self.builder.symbol(DeclKind::Function, title, call);
            self.builder.decl(decl).flags = Flags::TEST;
            self.builder.decl(decl).namespace = Namespace::empty();
            self.builder.body_starts(decl, body.start());
        }
    }

    pub(super) fn closure(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        self.signature_and_body(decl, node);
        self.builder.expr(Expr::Decl(decl))
    }

    fn signature_and_body(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.builder.open_body(decl, node);
        self.visit_field(node, Field::Attributes);
        self.templates(decl, node.start());
        let tags = self.tags(node.start(), "param");
        let written = node
            .field(Field::Parameters)
            .into_iter()
            .flat_map(Node::children);
        let mut params: Vec<_> = written
            .filter_map(|param| self.parameter(param, &tags))
            .collect();
        if node.kind() == Kind::Function && self.builder.text(node).contains("func_get_arg") {
            params.push(self.builder.any_arguments());
        }
        self.builder.set_params(decl, &params);
        let documented = self.tagged(node.start(), "return");
        let native = self.ty(node.field(Field::ReturnType));
        self.builder.decl(decl).ty = self.builder.either(documented, native);
        if node
            .field(Field::ReturnType)
            .is_some_and(|written| matches!(self.builder.text(written), "array" | "iterable"))
        {
            self.inherit_return_type(decl, node);
        }
        if let Some(body) = node.field(Field::Body) {
            self.builder.body_starts(decl, body.start());
            let value = self.visit(body);
            self.builder.returns(value);
        }
        // The few results that can be worked out say little about the rest.
        if self.returns_anything(node.start())
            || node
                .field(Field::ReturnType)
                .is_some_and(|ty| self.builder.text(ty) == "mixed")
        {
            self.builder.decl(decl).value = ExprId::UNKNOWN;
        }
        self.builder.set_scope(outer);
    }

    /// The element type of an `array` is usually documented once, on the interface.
    fn inherit_return_type(&mut self, method: DeclId, node: Node<'_>) {
        let (Some(class), Some(name)) = (self.builder.enclosing_type(), node.field(Field::Name))
        else {
            return;
        };
        let above = self.builder.expr(Expr::Super(class));
        let inherited = self.builder.invoke(above, self.builder.text(name), &[]);
        let inherited = self.builder.type_of(inherited);
        self.builder.decl(method).ty = self
            .builder
            .either(self.builder.facts()[method].ty, inherited);
    }

    fn parameter(&mut self, node: Node<'_>, tags: &[Tag<'_>]) -> Option<DeclId> {
        let name = node.field(Field::Name)?;
        let text = self.builder.text(name).trim_start_matches('&');
        let documented = tags
            .iter()
            .rfind(|tag| tag.variable == text && tag.ty.is_known())
            .map(|tag| tag.ty);
        let native = self.ty(node.field(Field::Type));
        let ty = self.builder.either(documented.unwrap_or_default(), native);
        self.visit_field(node, Field::Attributes);
        self.visit_field(node, Field::Default);
        let param = self.builder.local(text, 0, ty, ExprId::UNKNOWN);
        let decl = self.builder.decl(param);
        decl.kind = DeclKind::Parameter;
        decl.flags
            .set(Flags::OPTIONAL, node.field(Field::Default).is_some());
        decl.flags
            .set(Flags::REST, node.kind() == Kind::VariadicParameter);
        if node.kind() == Kind::VariadicParameter {
            let all = self.builder.builtin("Items", &[ty]);
            self.builder.local(text, node.end(), all, ExprId::UNKNOWN);
        } else if node.kind() == Kind::PromotedParameter {
            self.field(text, Some((name.span(), node.span())), ty, ExprId::UNKNOWN);
        }
        Some(param)
    }
}
