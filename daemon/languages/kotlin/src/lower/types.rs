use fgd_facts::{DeclKind, Expr, ExprId, Lexeme, Namespace, Span};

use super::Lowerer;
use crate::syntax::{Kind, Node};

/// The member of a function type that has the type of its receiver.
pub(super) const RECEIVER: &str = "<receiver>";

pub(super) fn is_type(node: &Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::UserType | Kind::TypeWrapper | Kind::FunctionType
    )
}

impl Lowerer<'_> {
    /// The first child that is a type.
    pub(super) fn type_in(&mut self, node: Node<'_>) -> ExprId {
        node.children()
            .find(is_type)
            .map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::UserType if self.builder.text(node) == "Nothing" => {
                self.builder.lexeme(node, Lexeme::Keyword);
                self.builder.expr(Expr::Nothing)
            }
            Kind::UserType => {
                node.children()
                    .fold(ExprId::UNKNOWN, |so_far, part| match part.kind() {
                        Kind::Identifier if so_far.is_known() => {
                            self.builder.member(so_far, part, Namespace::TYPE)
                        }
                        Kind::Identifier => self.builder.name(part, Namespace::TYPE),
                        Kind::TypeArguments => self.with_type_arguments(so_far, part),
                        _ => so_far,
                    })
            }
            Kind::FunctionType => self.function_type(node),
            _ => self.type_in(node),
        }
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, list: Node<'_>) -> ExprId {
        let args: Vec<_> = list
            .children()
            .map(|projection| self.type_argument(projection))
            .collect();
        self.builder.apply(base, &args)
    }

    /// A lone name may be hidden from the grammar behind a `*`: see [`crate::prepare`].
    fn type_argument(&mut self, projection: Node<'_>) -> ExprId {
        let rest = self.builder.text(Span::new(
            projection.start(),
            self.builder.source().len() as u32,
        ));
        let is_hidden = projection.has(Kind::Star) && !rest.starts_with('*');
        let length = if is_hidden { rest.find('>') } else { None };
        match length {
            Some(length) => self.dotted_type(Span::new(
                projection.start(),
                projection.start() + length as u32,
            )),
            None => self.type_in(projection),
        }
    }

    /// The type `a.B`, from text that the grammar has not seen.
    pub(super) fn dotted_type(&mut self, path: Span) -> ExprId {
        let mut ty = None;
        let mut start = path.start;
        for name in self.builder.text(path).split('.') {
            let span = Span::new(start, start + name.trim_end().len() as u32);
            start += name.len() as u32 + 1;
            ty = Some(match ty {
                Some(base) => self.builder.member(base, span, Namespace::TYPE),
                None => self.builder.name(span, Namespace::TYPE),
            });
        }
        ty.unwrap_or_default()
    }

    /// `Receiver.(Parameters) -> Result` is an object that can be invoked and that names its
    /// receiver.
    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let Some(list) = node.child(Kind::FunctionTypeParameters) else {
            return ExprId::UNKNOWN;
        };
        let params: Vec<_> = list.children().map(|param| self.ty(param)).collect();
        let named = list
            .children()
            .filter(|param| param.kind() == Kind::Parameter);
        named
            .filter_map(Node::first_child)
            .for_each(|name| self.builder.lexeme(name, Lexeme::Label));
        let [receiver, returned] = [true, false].map(|is_before| {
            let written = node
                .children()
                .filter(is_type)
                .find(|ty| (ty.start() < list.start()) == is_before);
            written.map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
        });
        let function = self.builder.function_type(&params, returned);
        if !receiver.is_known() {
            return function;
        }
        let object = self.builder.binding(DeclKind::Object, "");
        let outer = self.builder.open_body(object, node);
        for (name, ty) in [(RECEIVER, receiver), ("invoke", function)] {
            let member = self.builder.binding(DeclKind::Field, name);
            self.builder.decl(member).ty = ty;
        }
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(object))
    }

    /// Declares the type parameters of `node` in the current scope.
    pub(super) fn type_parameters(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let mut generics = Vec::new();
        for written in node
            .child(Kind::TypeParameters)
            .into_iter()
            .flat_map(Node::children)
        {
            let name = written
                .child(Kind::Identifier)
                .map_or("", |name| self.builder.text(name));
            let param = self.builder.binding(DeclKind::TypeParameter, name);
            let mut bounds = vec![written];
            let constraints = node
                .child(Kind::Constraints)
                .into_iter()
                .flat_map(Node::children);
            bounds.extend(constraints.filter(|own| {
                own.first_child()
                    .is_some_and(|first| self.builder.text(first) == name)
            }));
            bounds
                .iter()
                .filter_map(|bound| bound.child(Kind::Identifier))
                .for_each(|name| self.builder.lexeme(name, Lexeme::Local));
            let bounds: Vec<_> = bounds
                .into_iter()
                .map(|bound| self.type_in(bound))
                .filter(|ty| ty.is_known())
                .collect();
            self.builder.add_bases(param, &bounds);
            generics.push(self.builder.expr(Expr::Decl(param)));
        }
        generics
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::Identifier) else {
            return;
        };
        let decl = self.declare(DeclKind::TypeAlias, name, node);
        let outer = self.builder.open_block(node);
        let generics = self.type_parameters(node);
        self.builder.set_generics(decl, &generics);
        self.builder.decl(decl).ty = self.type_in(node);
        self.builder.decl(decl).namespace |= Namespace::TERM;
        self.builder.set_scope(outer);
    }
}
