//! Where Rails controllers and their views meet.

use fgd_common::embedded::LibraryFunction;
use fgd_facts::{DeclKind, ExprId, Flags, Namespace, Span, Specifier, UseKind};

use super::Lowerer;
use super::macros::{symbol_name, symbols};
use crate::syntax::Node;
use crate::views::HELPER_METHODS;

const IMPLICIT_RENDER: LibraryFunction =
    LibraryFunction::new("action_controller", "default_render");

impl Lowerer<'_> {
    /// `@story` in a view.
    pub(super) fn controller_variable(&mut self, name: Node<'_>) -> ExprId {
        let controller = self.builder.import_of(Specifier::OwnScript);
        self.builder.member(controller, name, Namespace::VALUE)
    }

    /// `helper_method :current_user` lets views call the controller's method.
    pub(super) fn helper_methods(&mut self, call: Node<'_>) {
        let this = self.builder.this();
        let helpers = self.builder.binding(DeclKind::Namespace, HELPER_METHODS);
        let outer = self.builder.open_body(helpers, Span::default());
        for name in symbols(call).map(symbol_name) {
            let method = self.builder.member(this, name, Namespace::CALL);
            self.builder
                .alias(self.builder.text(name), method, Flags::empty());
        }
        self.builder.set_scope(outer);
    }

    /// An action renders the view of its name, if there is one. Its `def` stands for that.
    pub(super) fn implicit_render(&mut self, method: Node<'_>) {
        if self.nesting.ends_with("Controller") || self.nesting.ends_with("Mailer") {
            let keyword = Span::new(method.start(), method.start() + "def".len() as u32);
            let render = IMPLICIT_RENDER.named(&mut self.builder);
            self.builder.record(render, keyword, UseKind::Read);
        }
    }
}
