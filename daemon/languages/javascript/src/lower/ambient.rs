//! What a project declares for code that it does not own: globals, and the types of packages.

use fgd_facts::{
    DeclKind, Expr, ExprId, Flags, Namespace, Outline, ScopeId, Span, Special, Specifier,
};

use super::Lowerer;
use super::sites::{Exposure, Site};
use crate::syntax::{Field, Kind, Node, unquoted};

impl Lowerer<'_> {
    pub(super) fn ambient(&mut self, node: Node<'_>, whole: Span) {
        let outer = std::mem::replace(&mut self.is_ambient, true);
        for part in node.children() {
            if part.kind() == Kind::Block && self.builder.scope() == ScopeId::FILE {
                self.builder.outline(Outline::GlobalBlock);
                let site = Site {
                    name: Special::Facade.text(),
                    ..self.nameless(whole, Exposure::Hidden)
                };
                self.namespace(site, Some(part));
            } else {
                self.declaration(part, whole, true);
            }
        }
        self.is_ambient = outer;
    }

    /// A file of nothing but types and `declare` statements declares them for the whole project.
    pub(super) fn note_global_file(&mut self, program: Node<'_>) {
        let only_declares = |part: Node<'_>| match part.kind() {
            Kind::Ambient | Kind::Interface | Kind::TypeAlias => true,
            _ => self.builder.text(part) == ";",
        };
        if self.component.framework.is_none()
            && program.first_child().is_some()
            && program.children().all(only_declares)
        {
            self.builder.outline(Outline::GlobalFile);
            self.is_ambient = true;
            self.is_global_file = true;
        }
    }

    /// `declare module "specifier"`, once its body is lowered. In a global file it is the module.
    /// Anywhere else, its interfaces add to those that the module has.
    pub(super) fn declared_module(&mut self, specifier: &str, body: Node<'_>) {
        if self.is_global_file {
            if body.first_child().is_some() {
                self.builder.outline(Outline::AmbientModule(specifier));
            }
            return;
        }
        for statement in body.children() {
            let declaration = statement.field(Field::Declaration).unwrap_or(statement);
            if declaration.kind() == Kind::Interface {
                self.augment(specifier, declaration);
            }
        }
    }

    /// Gives the module's type of that name the members of `interface`.
    fn augment(&mut self, specifier: &str, interface: Node<'_>) -> Option<()> {
        // The builder takes a slice of the source for a word that is written there, hence the copies.
        let name = self.builder.text(interface.field(Field::Name)?).to_owned();
        let specifier = specifier.to_owned();
        let own = self.builder.expr(Expr::Decl(self.find(&name)?));
        let own = self.builder.instance(own);
        let module = self.builder.import(&specifier);
        let extension = self.builder.binding(DeclKind::Extension, &name);
        self.builder.decl(extension).ty = self.builder.quiet_member(module, &name, Namespace::TYPE);
        let members = self.open_members(extension, Exposure::Hidden).scope;
        let written = interface.field(Field::Body)?.children();
        for key in written.filter_map(|member| member.field(Field::Name)) {
            let key = self.builder.text(unquoted(key)).to_owned();
            let member = self.builder.quiet_member(own, &key, Namespace::TERM);
            let alias = self.builder.alias(&key, member, Flags::empty());
            self.builder.decl(alias).scope = members;
        }
        Some(())
    }

    /// `value`, which is written at `object`, with what the project adds to it.
    ///
    /// ```ts
    /// declare global { interface Window { bridge: Bridge } }
    /// ```
    pub(super) fn with_added_members(&mut self, object: Node<'_>, value: ExprId) -> ExprId {
        let name = self.builder.text(object);
        let path: &[&str] = match name {
            "globalThis" | "global" => &[],
            "window" => &["Window"],
            "cy" => &["Cypress", "Chainable"],
            "process.env" => &["NodeJS", "ProcessEnv"],
            "import.meta.env" => &["ImportMetaEnv"],
            _ => return value,
        };
        if self.find(name).is_some() {
            return value;
        }
        let mut ty = self.builder.import_of(Specifier::Globals);
        for part in path {
            ty = self.builder.quiet_member(ty, part, Namespace::TYPE);
        }
        let added = if path.is_empty() {
            ty
        } else {
            self.builder.instance(ty)
        };
        self.builder.intersection(added, value)
    }
}
