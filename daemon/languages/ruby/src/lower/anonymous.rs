//! Classes and modules that are values: `Class.new(Base) do … end`.

use fgd_facts::{DeclKind, Expr, ExprId, Lexeme};
use fgd_syntax::Lowering;

use super::{Frame, Lowerer};
use crate::syntax::{Field, Node};

impl Lowerer<'_> {
    /// The class or module that `call` makes, if it makes one.
    pub(super) fn anonymous_type(&mut self, call: Node<'_>) -> Option<ExprId> {
        let maker = call.field(Field::Receiver)?;
        let kind = match self.builder.text(maker) {
            "Class" => DeclKind::Class,
            "Module" => DeclKind::Trait,
            _ => return None,
        };
        self.builder.lexeme(maker, Lexeme::Keyword);
        let arguments = call.field(Field::Arguments);
        let bases = arguments
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        let decl = self.builder.binding(kind, "");
        self.builder.add_bases(decl, &bases);
        let outer = self.builder.open_body(decl, call);
        if let Some(block) = call.field(Field::Block) {
            self.anonymous_body(block);
        }
        self.builder.set_scope(outer);
        Some(self.builder.expr(Expr::Decl(decl)))
    }

    /// It is the body of a class, and also a closure that sees the variables around it.
    fn anonymous_body(&mut self, block: Node<'_>) {
        let known = self.frame.locals.len();
        let body = Frame {
            locals: std::mem::take(&mut self.frame.locals),
            self_is_class: true,
            ..Frame::default()
        };
        let around = std::mem::replace(&mut self.frame, body);
        let was_in_examples = std::mem::take(&mut self.in_examples);
        self.parameters(block);
        self.visit_field(block, Field::Body);
        self.in_examples = was_in_examples;
        let body = std::mem::replace(&mut self.frame, around);
        self.frame.locals = body.locals;
        self.frame.locals.truncate(known);
    }
}
