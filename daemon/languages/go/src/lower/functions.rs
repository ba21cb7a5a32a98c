use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Span};
use fgd_syntax::Lowering;

use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.symbol(DeclKind::Function, name, node.span());
        let text = self.builder.text(name);
        let parameters = node
            .field(Field::Parameters)
            .map_or("", |list| self.builder.text(list));
        let is_test = ["Test", "Benchmark", "Fuzz"]
            .iter()
            .any(|prefix| text.starts_with(prefix));
        self.builder
            .decl(decl)
            .flags
            .set(Flags::TEST, is_test && parameters.contains("*testing."));
        self.signature_and_body(decl, node);
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let receiver = node.field(Field::Receiver).and_then(Node::first_child);
        let written = receiver
            .and_then(|receiver| receiver.field(Field::Type))
            .map(super::types::unwrapped);
        let (Some(name), Some(written)) = (node.field(Field::Name), written) else {
            self.visit_children(node);
            return;
        };
        let outer = self.builder.scope();
        let extension = self.extension(written, node.span());
        let members = self.builder.facts()[extension].body;
        self.builder.set_scope(members);
        let decl = self.symbol(DeclKind::Method, name, node.span());
        self.builder.decl(decl).flags |= Flags::RECEIVER;
        self.builder.open_block(node);
        if let Some(variable) = receiver.and_then(|receiver| receiver.field(Field::Name)) {
            let ty = self.builder.facts()[extension].ty;
            self.variable(self.builder.text(variable), 0, ty, ExprId::UNKNOWN);
        }
        self.signature_and_body(decl, node);
        self.builder.set_scope(outer);
    }

    /// Neighbouring methods of one type share an extension.
    fn extension(&mut self, receiver: Node<'_>, method: Span) -> DeclId {
        if let Some((_, extension)) = self
            .methods
            .filter(|(written, _)| *written == self.builder.text(receiver))
        {
            self.builder.detail(extension).span.end = method.end;
            self.repeated_receiver(receiver);
            return extension;
        }
        let extension = self.builder.symbol(
            DeclKind::Extension,
            receiver.field(Field::Type).unwrap_or(receiver),
            method,
        );
        self.builder.detail(extension).header = receiver.span();
        if let Some(parameters) = receiver.field(Field::TypeArguments) {
            self.builder.open_block(method);
            for parameter in parameters.children() {
                let parameter = self
                    .builder
                    .binding(DeclKind::TypeParameter, self.builder.text(parameter));
                self.builder.decl(parameter).namespace = ANY;
            }
        }
        let target = self.visit(receiver);
        self.builder.attach(extension, target);
        self.builder.open_body(extension, method);
        self.methods = Some((self.builder.text(receiver), extension));
        extension
    }

    /// Records the uses in the receiver type of a method that shares an extension.
    fn repeated_receiver(&mut self, receiver: Node<'_>) {
        self.visit(receiver.field(Field::Type).unwrap_or(receiver));
        for parameters in receiver.fields(Field::TypeArguments) {
            self.builder.lexeme(parameters, Lexeme::Local);
        }
    }

    /// A function literal or a function type.
    pub(super) fn nameless_function(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        self.signature_and_body(decl, node);
        self.builder.expr(Expr::Decl(decl))
    }

    pub(super) fn signature_and_body(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.builder.open_body(decl, node);
        self.type_parameters(decl, node);
        let params = node
            .field(Field::Parameters)
            .map(|list| self.parameters(list))
            .unwrap_or_default();
        self.builder.set_params(decl, &params);
        self.builder.decl(decl).ty = match node.field(Field::Result) {
            Some(list) if list.kind() == Kind::ParameterList => {
                let results = self.parameters(list);
                let types: Vec<_> = results
                    .into_iter()
                    .map(|result| self.builder.facts()[result].ty)
                    .collect();
                if let [only] = types[..] {
                    only
                } else {
                    self.builder.tuple(&types)
                }
            }
            result => self.visit_optional(result),
        };
        if let Some(body) = node.field(Field::Body) {
            self.builder.body_starts(decl, body.start());
            self.visit_children(body);
        }
        self.builder.set_scope(outer);
    }

    fn parameters(&mut self, list: Node<'_>) -> Vec<DeclId> {
        let mut params = Vec::new();
        for group in list.children() {
            let ty = self.visit_field(group, Field::Type);
            let mut names: Vec<&str> = group
                .fields(Field::Name)
                .map(|name| self.builder.text(name))
                .collect();
            if names.is_empty() {
                names.push("");
            }
            for name in names {
                let param = self.variable(name, list.end(), ty, ExprId::UNKNOWN);
                self.builder.decl(param).kind = DeclKind::Parameter;
                params.push(param);
                if group.kind() == Kind::VariadicParameter {
                    self.builder.decl(param).flags |= Flags::REST;
                    let all = self.builder.builtin("__slice", &[ty]);
                    self.variable(name, list.end(), all, ExprId::UNKNOWN);
                }
            }
        }
        params
    }

    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let mut generics = Vec::new();
        for group in node
            .field(Field::TypeParameters)
            .into_iter()
            .flat_map(Node::children)
        {
            let constraint = self.visit_field(group, Field::Type);
            for name in group.fields(Field::Name) {
                let parameter = self
                    .builder
                    .binding(DeclKind::TypeParameter, self.builder.text(name));
                self.builder.decl(parameter).namespace = ANY;
                self.builder.add_bases(parameter, &[constraint]);
                generics.push(self.builder.expr(Expr::Decl(parameter)));
            }
        }
        self.builder.set_generics(owner, &generics);
    }
}
