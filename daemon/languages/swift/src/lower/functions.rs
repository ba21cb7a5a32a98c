//! Functions, initializers, subscripts and closures.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::types::is_type;
use super::{Body, LABELLED, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// `$0` and the like are followed up to this number.
const MAX_SHORTHAND: usize = 16;

impl Lowerer<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some(name) = self.function_name(node) else {
            return;
        };
        let kind = match node.kind() {
            Kind::Initializer => DeclKind::Constructor,
            _ if self.scope_kind() == ScopeKind::Members => DeclKind::Method,
            _ => DeclKind::Function,
        };
        let decl = self.declare(kind, name, node);
        let body = node.field(Field::Body).or(node.child(Kind::Accessors));
        let is_test = self.imports_xctest
            && kind == DeclKind::Method
            && self.builder.text(name).starts_with("test")
            && !node.has(Kind::Parameter);
        let declared = self.builder.decl(decl);
        declared.flags |= if is_test && !declared.flags.contains(Flags::PRIVATE) {
            Flags::TEST
        } else {
            Flags::empty()
        };
        declared.flags.set(Flags::ABSTRACT, body.is_none());
        declared
            .namespace
            .set(LABELLED, kind != DeclKind::Constructor);

        let outer = self.builder.open_body(decl, node);
        let member_flags = std::mem::take(&mut self.member_flags);
        self.generics(decl, node);
        // Operators and subscripts have labels only where they give two names.
        let has_labels = node.kind() != Kind::Subscript
            && self
                .name_at(name)
                .starts_with(|first: char| first.is_alphabetic() || first == '_');
        self.parameters(decl, node, has_labels);
        let ty = match node.children().find(is_type) {
            Some(written) => self.ty(written),
            None if kind == DeclKind::Constructor => self.own_type(),
            None => self.builder.expr(Expr::Nothing),
        };
        self.builder.decl(decl).ty = ty;
        let wanted = self.builder.instance(ty);
        body.into_iter()
            .for_each(|body| self.accessors(body, wanted));
        self.member_flags = member_flags;
        self.builder.set_scope(outer);
    }

    /// The name of an operator is a token that the tree leaves out.
    fn function_name(&self, node: Node<'_>) -> Option<Span> {
        let keyword = node.child(Kind::Keyword)?;
        if node.kind() != Kind::Function {
            return Some(keyword.span());
        }
        if let Some(name) = node
            .field(Field::Name)
            .filter(|name| name.kind() == Kind::Identifier)
        {
            return Some(name.span());
        }
        let end = node
            .child(Kind::TypeParameters)
            .or(node.child(Kind::Open))?
            .start();
        let written = self.builder.text(Span::new(keyword.end(), end));
        let start = end - written.trim_start().len() as u32;
        Some(Span::new(start, start + written.trim().len() as u32))
    }

    /// A parameter is known to callers by its label, and to the body by a variable of its other
    /// name.
    fn parameters(&mut self, function: DeclId, node: Node<'_>, has_labels: bool) {
        let mut parameters: Vec<DeclId> = Vec::new();
        for part in node.children() {
            if part.is_field(Field::DefaultValue)
                && let Some(&last) = parameters.last()
            {
                self.builder.decl(last).flags |= Flags::OPTIONAL;
                let wanted = self.builder.expr(Expr::Decl(last));
                self.visit_expecting(part, wanted);
            } else if part.kind() == Kind::Parameter {
                let name = part
                    .children()
                    .filter(|name| name.kind() == Kind::Identifier)
                    .last()
                    .map_or("", |name| self.name_at(name));
                let label = part
                    .field(Field::ExternalName)
                    .map_or(if has_labels { name } else { "" }, |label| {
                        self.name_at(label)
                    });
                let mut ty = self.type_in(part);
                parameters.push(self.labelled_parameter(label, ty));
                if part.has(Kind::Variadic) {
                    // The first value carries the label, and any number follow it.
                    parameters.push(self.labelled_parameter("", ty));
                    let flags = [Flags::OPTIONAL, Flags::REST];
                    parameters
                        .iter()
                        .rev()
                        .zip(flags.iter().rev())
                        .for_each(|(&parameter, &flag)| self.builder.decl(parameter).flags |= flag);
                    ty = self.builder.builtin("Array", &[ty]);
                }
                self.builder.local(name, part.end(), ty, ExprId::UNKNOWN);
            }
        }
        self.builder.set_params(function, &parameters);
    }

    pub(super) fn labelled_parameter(&mut self, label: &str, ty: ExprId) -> DeclId {
        let label = if label == "_" { "" } else { label };
        let parameter = self.builder.binding(DeclKind::Parameter, label);
        let declared = self.builder.decl(parameter);
        declared.ty = ty;
        declared.namespace = Namespace::empty();
        declared.flags.set(Flags::KEYWORD_ONLY, !label.is_empty());
        parameter
    }

    /// The body of a function, or the accessors of a property, whose value is like `wanted`.
    pub(super) fn accessors(&mut self, node: Node<'_>, wanted: ExprId) {
        let outer = (
            self.builder.open_block(node),
            std::mem::replace(
                &mut self.body,
                Body {
                    wanted,
                    ..Body::default()
                },
            ),
        );
        for part in node.children() {
            if part.kind() == Kind::Accessor {
                let names = part.child(Kind::Identifier).map(|name| self.name_at(name));
                for name in names.into_iter().chain(["newValue", "oldValue"]) {
                    self.builder
                        .local(name, part.start(), ExprId::UNKNOWN, wanted);
                }
            }
            let statements = part
                .of_kind(Kind::Accessor)
                .and_then(|accessor| accessor.child(Kind::Statements));
            self.visit_expecting(statements.unwrap_or(part), wanted);
        }
        self.builder.set_scope(outer.0);
        self.body = outer.1;
    }

    /// The statements go in a block beside the closure, so that they see no variable that is
    /// declared after it.
    pub(super) fn closure(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        let outer = self.builder.open_body(decl, node);
        self.builder.set_scope(outer);
        self.builder.open_block(node);
        self.captures(node);
        let signature = node.field(Field::Type);
        let parameters = self.closure_parameters(decl, signature);
        let ty = signature.map_or(ExprId::UNKNOWN, |signature| self.type_in(signature));
        let shorthands = signature.is_none().then(|| (decl, Vec::new()));
        let inner = Body {
            wanted: self.builder.instance(ty),
            returned: ExprId::UNKNOWN,
            shorthands,
        };
        let wanted = inner.wanted;
        let outer_body = std::mem::replace(&mut self.body, inner);
        let only = node
            .child(Kind::Statements)
            .map_or(ExprId::UNKNOWN, |statements| {
                self.visit_expecting(statements, wanted)
            });
        let Body {
            returned,
            shorthands,
            ..
        } = std::mem::replace(&mut self.body, outer_body);
        let parameters = shorthands.map_or(parameters, |(_, shorthands)| shorthands);
        // Only the first parameter is required, because the others may be the items of one tuple.
        if let Some(&first) = parameters.first() {
            self.builder.decl(first).flags.remove(Flags::OPTIONAL);
        }
        self.builder.set_params(decl, &parameters);
        self.builder.decl(decl).ty = ty;
        self.builder.decl(decl).value = if returned.is_known() { returned } else { only };
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(decl))
    }

    /// The `[weak self, cart = order.cart]` of a closure.
    fn captures(&mut self, node: Node<'_>) {
        for capture in node.fields(Field::Captures).flat_map(Node::children) {
            if let Some(name) = capture.field(Field::Name)
                && let Some(value) = capture.field(Field::Value)
            {
                let value = self.visit(value);
                self.builder
                    .local(self.name_at(name), capture.end(), ExprId::UNKNOWN, value);
            } else {
                self.builder.lexeme(capture, Lexeme::Unparsed);
            }
        }
    }

    fn closure_parameters(&mut self, decl: DeclId, signature: Option<Node<'_>>) -> Vec<DeclId> {
        let written: Vec<_> = signature
            .and_then(|signature| signature.child(Kind::LambdaParameters))
            .into_iter()
            .flat_map(Node::children)
            .collect();
        let mut parameters = Vec::new();
        for &parameter in &written {
            let ty = self.type_in(parameter);
            parameters.push(self.closure_parameter(decl, ty));
        }
        for (position, parameter) in written.iter().enumerate() {
            let name = parameter
                .children()
                .filter(|name| name.kind() == Kind::Identifier)
                .last();
            let mut value = self.builder.expr(Expr::Decl(parameters[position]));
            if written.len() > 1 {
                // `{ key, value in … }` also takes one tuple apart.
                let whole = self.builder.expr(Expr::Decl(parameters[0]));
                let item = self.position(whole, position);
                value = if position == 0 {
                    self.builder.either(item, value)
                } else {
                    self.builder.either(value, item)
                };
            }
            self.builder.local(
                name.map_or("", |name| self.name_at(name)),
                0,
                ExprId::UNKNOWN,
                value,
            );
        }
        parameters
    }

    fn closure_parameter(&mut self, closure: DeclId, ty: ExprId) -> DeclId {
        let parameter = self.labelled_parameter("", ty);
        let scope = self.builder.facts()[closure].body;
        self.builder.decl(parameter).scope = scope;
        self.builder.decl(parameter).flags = Flags::OPTIONAL;
        parameter
    }

    /// `$0`, `$1` and so on.
    pub(super) fn shorthand(&mut self, position: usize) -> ExprId {
        let Some((closure, mut known)) = self.body.shorthands.take_if(|_| position < MAX_SHORTHAND)
        else {
            return ExprId::UNKNOWN;
        };
        while known.len() <= position {
            known.push(self.closure_parameter(closure, ExprId::UNKNOWN));
        }
        let value = self.builder.expr(Expr::Decl(known[position]));
        self.body.shorthands = Some((closure, known));
        value
    }
}
