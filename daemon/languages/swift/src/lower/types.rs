//! Written types and type parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Lexeme, Namespace};

use super::Lowerer;
use crate::syntax::{Kind, Node};

pub(super) fn is_type(node: &Node<'_>) -> bool {
    use Kind::{
        ArrayType, Composition, DictionaryType, FunctionType, Metatype, TupleType, UserType,
        WrappedType,
    };
    matches!(
        node.kind(),
        UserType
            | WrappedType
            | ArrayType
            | DictionaryType
            | TupleType
            | FunctionType
            | Composition
            | Metatype
    )
}

impl<'s> Lowerer<'s> {
    /// The first type that is written directly in `node`.
    pub(super) fn type_in(&mut self, node: Node<'_>) -> ExprId {
        node.children()
            .find(is_type)
            .map_or(ExprId::UNKNOWN, |written| self.ty(written))
    }

    fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children()
            .filter(is_type)
            .map(|written| self.ty(written))
            .collect()
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::UserType => self.user_type(node),
            Kind::ArrayType | Kind::DictionaryType => {
                let arguments = self.types_in(node);
                let name = match node.kind() {
                    Kind::ArrayType => "Array",
                    _ => "Dictionary",
                };
                self.builder.builtin(name, &arguments)
            }
            Kind::TupleType => {
                let items: Vec<_> = node
                    .children()
                    .map(|item| (item.child(Kind::Identifier), self.type_in(item)))
                    .collect();
                self.tuple(node, &items, true)
            }
            Kind::FunctionType => {
                let mut parts = node.children().filter(is_type);
                let mut parameters = Vec::new();
                for item in parts.next().into_iter().flat_map(Node::children) {
                    if self.builder.text(item).starts_with("repeat ") {
                        // A pack may stand for no parameter at all.
                        self.builder.lexeme(item, Lexeme::Unparsed);
                    } else {
                        if let Some(label) = item.child(Kind::Identifier) {
                            self.builder.lexeme(label, Lexeme::Label);
                        }
                        parameters.push(self.type_in(item));
                    }
                }
                let returned = parts
                    .next()
                    .map_or(ExprId::UNKNOWN, |written| self.ty(written));
                self.builder.function_type(&parameters, returned)
            }
            Kind::Composition => self
                .types_in(node)
                .into_iter()
                .fold(ExprId::UNKNOWN, |all, part| {
                    self.builder.intersection(all, part)
                }),
            Kind::Metatype => {
                let ty = self.type_in(node);
                self.builder.type_of(ty)
            }
            _ => self.type_in(node),
        }
    }

    fn user_type(&mut self, node: Node<'_>) -> ExprId {
        let mut ty = None;
        for part in node.children() {
            if matches!(self.builder.text(part), "Self" | "Void" | "Never" | "Type") {
                self.builder.lexeme(part, Lexeme::Keyword);
            }
            ty = Some(match (part.kind(), self.builder.text(part), ty) {
                (Kind::TypeArguments, _, Some(base)) => {
                    let arguments = self.types_in(part);
                    if self.builder.facts().last_name(base) == "Optional" {
                        arguments.first().copied().unwrap_or_default()
                    } else {
                        self.builder.apply(base, &arguments)
                    }
                }
                (_, "Self", None) => self.own_type(),
                (_, "Void" | "Never" | "()", None) => self.builder.expr(Expr::Nothing),
                (_, "Type", Some(base)) => self.builder.type_of(base),
                (_, _, Some(base)) => self.builder.member(base, part, Namespace::TYPE),
                (_, _, None) => self.builder.name(part, Namespace::TYPE),
            });
        }
        ty.unwrap_or_default()
    }

    /// A tuple of types or of values. One with labels is an object that also has a field for each
    /// position.
    pub(super) fn tuple(
        &mut self,
        node: Node<'_>,
        items: &[(Option<Node<'_>>, ExprId)],
        are_types: bool,
    ) -> ExprId {
        items
            .iter()
            .filter_map(|item| item.0)
            .for_each(|label| self.builder.lexeme(label, Lexeme::Label));
        if let [(_, only)] = items {
            return *only;
        }
        if items.iter().all(|item| item.0.is_none()) {
            return self
                .builder
                .tuple(&items.iter().map(|item| item.1).collect::<Vec<_>>());
        }

        let object = self.builder.binding(DeclKind::Object, "");
        let outer = self.builder.open_body(object, node);
        for (position, &(label, item)) in items.iter().enumerate() {
            for name in [
                label.map_or("", |label| self.name_at(label)),
                &position.to_string(),
            ] {
                let field = self.builder.binding(DeclKind::Field, name);
                *(if are_types {
                    &mut self.builder.decl(field).ty
                } else {
                    &mut self.builder.decl(field).value
                }) = item;
            }
        }
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(object))
    }

    /// One item of a tuple.
    pub(super) fn position(&mut self, tuple: ExprId, position: usize) -> ExprId {
        self.builder
            .quiet_member(tuple, &position.to_string(), Namespace::VALUE)
    }

    /// Declares the type parameters of `node` in the current scope, and returns each with its name.
    pub(super) fn generics(&mut self, owner: DeclId, node: Node<'_>) -> Vec<(&'s str, ExprId)> {
        let mut declared = Vec::new();
        let written = node
            .child(Kind::TypeParameters)
            .into_iter()
            .flat_map(Node::children);
        for parameter in written.filter(|parameter| parameter.kind() == Kind::TypeParameter) {
            let name = parameter
                .child(Kind::Identifier)
                .map_or("", |name| self.name_at(name));
            let decl = self.builder.binding(DeclKind::TypeParameter, name);
            if name.is_empty() {
                self.builder.lexeme(parameter, Lexeme::Local);
            }
            self.builder.decl(decl).namespace |= Namespace::TERM;
            let bounds = self.types_in(parameter);
            self.builder.add_bases(decl, &bounds);
            declared.push((name, decl));
        }
        for (subject, bound) in self.constraints(node) {
            declared
                .iter()
                .filter(|own| own.0 == subject)
                .for_each(|own| self.builder.add_bases(own.1, &[bound]));
        }
        let generics: Vec<_> = declared
            .into_iter()
            .map(|(name, decl)| (name, self.builder.expr(Expr::Decl(decl))))
            .collect();
        self.builder.set_generics(
            owner,
            &generics.iter().map(|generic| generic.1).collect::<Vec<_>>(),
        );
        generics
    }

    /// Each name that the `where` clause of `node` constrains, with the type that it conforms to or
    /// equals.
    pub(super) fn constraints(&mut self, node: Node<'_>) -> Vec<(&'s str, ExprId)> {
        let constraints = node
            .child(Kind::Constraints)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(Node::first_child);
        constraints
            .filter_map(|constraint| {
                let subject = constraint.child(Kind::DottedName)?;
                let first = subject.first_child()?;
                self.builder.name(first, Namespace::TYPE);
                Some((self.builder.text(subject), self.type_in(constraint)))
            })
            .collect()
    }
}
