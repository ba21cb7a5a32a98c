//! Angular components. A bare name in a template is a member of the class whose decorator holds or
//! names that template.

mod template;

use fgd_common::embedded::markup::{Braces, Scanner, Token};
use fgd_facts::{
    DeclId, DeclKind, Expr, Flags, Lexeme, Namespace, Outline, Span, Specifier, Unclaimed, UseKind,
    path,
};

use super::{Framework, INSTANCE, Template};
use crate::lower::Lowerer;
use crate::modules::template_namespace;
use crate::syntax::{Field, Kind, Node, unquoted};

/// Whether an HTML file has syntax that only Angular has.
pub fn is_angular_template(file: Unclaimed<'_>) -> bool {
    let signs = ["]=\"", ")=\"", " *ng", "<ng-", "@if (", "@for ("];
    let has_sign = || signs.iter().any(|sign| file.text.contains(sign));
    // A whole page is no component's, whatever its scripts hold.
    has_sign() && !file.text.contains("{%") && !file.text.contains("<script")
}

impl Lowerer<'_> {
    /// Follows up the `@Component` among the decorators of `class`, which are children of `holder`.
    pub(in crate::lower) fn angular_component(&mut self, class: DeclId, holder: Node<'_>) {
        let decorators = holder
            .children()
            .filter(|child| child.kind() == Kind::Decorator);
        let mut calls = decorators.filter_map(Node::first_child);
        let component = calls.find(|&call| self.is_angular_decorator(call));
        let options = component.and_then(|call| call.field(Field::Arguments)?.first_child());
        for option in options.into_iter().flat_map(Node::children) {
            let (Some(key), Some(value)) = (option.field(Field::Key), option.field(Field::Value))
            else {
                continue;
            };
            let is_literal = matches!(value.kind(), Kind::String | Kind::Template);
            match self.builder.text(unquoted(key)) {
                "template" if is_literal => {
                    let markup = unquoted(value);
                    self.component.inline_templates.push((class, markup));
                }
                "templateUrl" if is_literal => self.template_file(class, key, unquoted(value)),
                _ => {}
            }
        }
    }

    fn is_angular_decorator(&self, call: Node<'_>) -> bool {
        let facts = self.builder.facts();
        let written = call
            .field(Field::Function)
            .map_or("", |name| self.builder.text(name));
        let mut imports = self.erasable_imports.iter().copied();
        let Some(alias) = imports.find(|&alias| facts.text(facts[alias].name) == written) else {
            return false;
        };
        let Expr::Member { base, name, .. } = facts[facts[alias].value] else {
            return false;
        };
        let is_angular = |import| facts.specifier(import).text() == "@angular/core";
        facts.text(name) == "Component" && matches!(facts[base], Expr::Import(it) if is_angular(it))
    }

    /// The class runs its template, which finds the class in a namespace that is named after it.
    fn template_file(&mut self, class: DeclId, key: Node<'_>, url: Span) {
        let url = self.builder.text(url);
        self.builder.outline(Outline::Embeds(url));
        let file = self.builder.import_of(Specifier::Beside(url));
        let template = self.builder.quiet_member(file, "default", Namespace::CALL);
        let run = self.builder.quiet_call(template, &[]);
        self.builder.record(run, key, UseKind::Call);

        let instance = self.builder.expr(Expr::This(class));
        let name = template_namespace(path::file_name(url));
        let namespace = self.builder.binding(DeclKind::Namespace, &name);
        let outer = self.builder.open_body(namespace, Span::default());
        let variable = self.builder.binding(DeclKind::Variable, INSTANCE);
        self.builder.decl(variable).value = instance;
        self.builder.decl(variable).flags = Flags::EXPORT_ONLY;
        self.builder.set_scope(outer);
    }

    /// Lowers the templates that the script's decorators hold.
    pub(in crate::lower) fn with_inline_templates(mut self) -> Self {
        let templates = std::mem::take(&mut self.component.inline_templates);
        if templates.is_empty() {
            return self;
        }
        let mut template = Template::new(self, Framework::Angular);
        for (class, markup) in templates {
            let lowerer = &mut template.lowerer;
            lowerer.builder.lexeme(markup, Lexeme::Template);
            lowerer.component.instance = lowerer.builder.expr(Expr::This(class));
            lowerer.component.is_in_markup = true;
            let outer = lowerer.builder.open_block(markup);
            let tokens = Scanner::new(template.source, markup, Braces::DoubleAndBlocks);
            template.angular(&tokens.collect::<Vec<_>>());
            template.lowerer.builder.set_scope(outer);
        }
        template.lowerer
    }
}

impl Template<'_> {
    pub(super) fn angular_file(&mut self, tokens: &[Token]) {
        let component = self.lowerer.builder.import_of(Specifier::OwnScript);
        self.lowerer.component.instance = self.lowerer.part(component, INSTANCE);
        self.enter_markup();
        self.angular(tokens);
    }
}
