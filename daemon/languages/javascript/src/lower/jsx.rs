//! JSX. A component's tag is a call of it, and an attribute is a key of its props.

use fgd_facts::{DeclId, Expr, ExprId, Form, Lexeme, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::sites::{Exposure, Holder};
use crate::syntax::{Field, Kind, Node};

/// The attributes of one component's tag.
struct Props {
    /// A value of the type that the component takes.
    expected: ExprId,
    /// The object of those that are functions, which take their types from the component.
    handlers: Option<(DeclId, Holder)>,
    /// The others, as keyword arguments.
    values: Vec<ExprId>,
}

impl Lowerer<'_> {
    /// The call's arguments are the handlers, a spread that leaves their count open, and the other
    /// attributes by name.
    pub(super) fn jsx_tag(&mut self, node: Node<'_>) -> ExprId {
        let Some(component) = self.component_of_tag(node) else {
            node.fields(Field::Attribute)
                .for_each(|attribute| self.element_attribute(attribute));
            return ExprId::UNKNOWN;
        };
        let callee = self.with_type_arguments(component, node);
        let call = self.builder.quiet_call(callee, &[ExprId::UNKNOWN]);
        let mut props = Props {
            expected: self.builder.expr(Expr::Argument { call, index: 0 }),
            handlers: None,
            values: Vec::new(),
        };
        for attribute in node.fields(Field::Attribute) {
            self.component_attribute(attribute, &mut props);
        }
        let handlers = props
            .handlers
            .map(|(object, _)| self.builder.expr(Expr::Decl(object)));
        let mut args = Vec::from_iter(handlers);
        args.push(self.builder.expr(Expr::Spread));
        args.append(&mut props.values);
        self.builder.call(callee, &args);
        ExprId::UNKNOWN
    }

    pub(super) fn jsx_closing_tag(&mut self, node: Node<'_>) -> ExprId {
        if let Some(component) = self.component_of_tag(node) {
            self.builder.written_as(component, Form::ClosingTag);
        }
        ExprId::UNKNOWN
    }

    /// By the rules of JSX, a lone name in lower case is an element of the platform.
    fn component_of_tag(&mut self, tag: Node<'_>) -> Option<ExprId> {
        let name = tag.field(Field::Name)?;
        let is_lower_case = self
            .builder
            .text(name)
            .starts_with(|first: char| first.is_ascii_lowercase());
        if is_lower_case && name.kind() != Kind::Member {
            self.builder.lexeme(name, Lexeme::Keyword);
            return None;
        }
        Some(self.reference(name, Namespace::VALUE))
    }

    fn element_attribute(&mut self, attribute: Node<'_>) {
        if attribute.kind() == Kind::JsxAttribute
            && let Some(name) = attribute.first_child()
        {
            self.builder.lexeme(name, Lexeme::Keyword);
        }
        for code in attribute
            .children()
            .skip(usize::from(attribute.kind() == Kind::JsxAttribute))
        {
            if code.kind() != Kind::String {
                self.visit(code);
            }
        }
    }

    fn component_attribute(&mut self, attribute: Node<'_>, props: &mut Props) {
        let mut parts = attribute.children();
        let (Kind::JsxAttribute, Some(name)) = (attribute.kind(), parts.next()) else {
            self.visit(attribute);
            return;
        };
        let member = self.builder.key(props.expected, name, Form::Key);
        let Some(written) = parts.next() else {
            return;
        };
        let inner = written.first_child().unwrap_or(written);
        if matches!(inner.kind(), Kind::Arrow | Kind::Function) {
            let object = self.nameless(attribute, Exposure::Hidden);
            let (_, members) = *props
                .handlers
                .get_or_insert_with(|| self.empty_object(object));
            self.function(members.site(self.builder.source(), name, attribute), inner);
            return;
        }
        let value = self.visit(written);
        self.expect_literal(value, member);
        if value.is_known() {
            let name = self.builder.sym(self.builder.text(name));
            props
                .values
                .push(self.builder.expr(Expr::Named { name, value }));
        }
    }
}
