use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, Special};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn type_spec(&mut self, node: Node<'_>) {
        let whole = self.whole_spec(node);
        let (Some(name), Some(written)) = (node.field(Field::Name), node.field(Field::Type)) else {
            return;
        };
        let kind = match written.kind() {
            _ if node.kind() == Kind::TypeAlias => DeclKind::TypeAlias,
            Kind::InterfaceType => DeclKind::Interface,
            _ => DeclKind::Struct,
        };
        let decl = self.symbol(kind, name, whole);
        let outer = self.builder.scope();
        if node.field(Field::TypeParameters).is_some() {
            self.builder.open_block(node);
            self.type_parameters(decl, node);
        }
        match written.kind() {
            _ if kind == DeclKind::TypeAlias => self.builder.decl(decl).ty = self.visit(written),
            Kind::StructType | Kind::InterfaceType => {
                let brace = self.builder.text(written).find('{').unwrap_or(0);
                self.builder
                    .body_starts(decl, written.start() + brace as u32);
                self.members(decl, written);
            }
            Kind::FunctionType => {
                self.builder.open_body(decl, written);
                let call = self.builder.binding(DeclKind::Method, Special::Call.text());
                self.signature_and_body(call, written);
            }
            // `type Order Cart` has the fields and elements of `Cart`, but is not its subtype.
            _ => {
                let underlying = self.visit(written);
                self.builder.decl(decl).bases = self.builder.list(&[underlying]);
            }
        }
        self.builder.set_scope(outer);
    }

    /// The fields of a struct or the methods of an interface. An embedded type is a supertype.
    fn members(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.builder.open_body(decl, node);
        let list = if node.kind() == Kind::StructType {
            node.first_child().unwrap_or(node)
        } else {
            node
        };
        for member in list.children() {
            match (
                member.kind(),
                member.field(Field::Name),
                member.field(Field::Type),
            ) {
                (Kind::MethodElement, Some(name), _) => {
                    let method = self.symbol(DeclKind::Method, name, member.span());
                    self.builder.decl(method).flags |= Flags::ABSTRACT | Flags::RECEIVER;
                    self.signature_and_body(method, member);
                }
                (_, Some(_), written) => {
                    let ty = self.visit_optional(written);
                    let tag = self.visit_field(member, Field::Tag);
                    for name in member.fields(Field::Name) {
                        let field = self.builder.symbol(DeclKind::Field, name, member);
                        self.builder.decl(field).ty = ty;
                        self.builder.annotate(field, tag);
                    }
                }
                (_, None, written) => {
                    let body = self.builder.set_scope(outer);
                    let embedded = self.visit(written.unwrap_or(member));
                    self.builder.set_scope(body);
                    self.builder.add_bases(decl, &[embedded]);
                    let name = self.builder.facts().last_name(embedded).to_string();
                    let field = self.builder.binding(DeclKind::Field, &name);
                    self.builder.decl(field).ty = embedded;
                }
            }
        }
        self.builder.set_scope(outer);
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::TypeIdentifier => self.builder.name(node, Namespace::TYPE),
            Kind::QualifiedType => {
                let Some(package) = node.field(Field::Package) else {
                    return ExprId::UNKNOWN;
                };
                let package = self.builder.name(package, Namespace::TYPE);
                match node.field(Field::Name) {
                    Some(name) => self.builder.member(package, name, Namespace::TYPE),
                    None => ExprId::UNKNOWN,
                }
            }
            Kind::GenericType => {
                let base = self.visit_field(node, Field::Type);
                self.with_type_arguments(base, node)
            }
            Kind::Instantiation => {
                let parts = self.visit_each(node);
                parts
                    .split_first()
                    .map_or(ExprId::UNKNOWN, |(&base, args)| {
                        self.builder.apply(base, args)
                    })
            }
            Kind::TypeElement => {
                let cases = self.visit_each(node);
                if let [only] = cases[..] {
                    only
                } else {
                    ExprId::UNKNOWN
                }
            }
            Kind::SliceType | Kind::ChannelType => {
                let element = self.visit_each(node).pop().unwrap_or_default();
                let name = match node.kind() {
                    Kind::SliceType => "__slice",
                    _ => "__chan",
                };
                self.builder.builtin(name, &[element])
            }
            Kind::MapType => {
                let args = self.visit_each(node);
                self.builder.builtin("__map", &args)
            }
            Kind::StructType | Kind::InterfaceType => {
                let decl = self.builder.binding(DeclKind::Object, "");
                self.members(decl, node);
                self.builder.expr(Expr::Decl(decl))
            }
            _ => self.visit_children(node),
        }
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, node: Node<'_>) -> ExprId {
        let args = node
            .field(Field::TypeArguments)
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        self.builder.apply(base, &args)
    }
}

/// A type without the pointers and parentheses around it.
pub(super) fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while node.kind() == Kind::Transparent
        && let Some(inner) = node.first_child()
    {
        node = inner;
    }
    node
}
