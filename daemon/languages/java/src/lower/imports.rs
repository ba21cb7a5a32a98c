//! Packages, imports and qualified names.

use fgd_facts::{ExprId, Flags, Lexeme, Namespace, Outline, Specifier, UseKind};

use super::{Lowerer, is_type_name};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn package(&mut self, node: Node<'_>) {
        node.children()
            .filter(|part| part.kind() == Kind::Annotation)
            .for_each(|annotation| self.annotation(annotation));
        let Some(segments) = node.children().find_map(dotted) else {
            return;
        };
        if self.builder.facts().outline.is_empty() {
            let package = self.join(&segments);
            self.builder.outline(Outline::Package(&package));
        }
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let Some(segments) = node.children().find_map(dotted) else {
            return;
        };
        let Some(&last) = segments.last() else { return };
        let is_static = node.has(Kind::Static);
        let is_glob = node.has(Kind::Asterisk);
        // The package ends at the first capital, and at the latest before the names that this form
        // of import ends with.
        let trailing_names = match (is_static, is_glob) {
            (false, true) => 0,  // import shop.*;
            (false, false) => 1, // import shop.Cart;
            (true, true) => 1,   // import static shop.Cart.*;
            (true, false) => 2,  // import static shop.Cart.open;
        };
        let latest = segments.len().saturating_sub(trailing_names);
        let first_type = segments
            .iter()
            .position(|&segment| self.builder.text(segment).starts_with(char::is_uppercase));
        let (package, names) =
            segments.split_at(first_type.map_or(latest, |first| first.min(latest)));
        let package = self.join(package);
        let mut target = self.builder.import(&package);
        for (index, &name) in names.iter().enumerate() {
            let is_member = is_static && !is_glob && index + 1 == names.len();
            let namespace = if is_member {
                Namespace::all()
            } else {
                Namespace::TYPE
            };
            target = self
                .builder
                .quiet_member(target, self.builder.text(name), namespace);
            if index + 1 < names.len() {
                self.builder.record(target, name, UseKind::Type);
            }
        }
        if is_glob {
            // Importing a package on demand makes a file depend only on the classes that it goes on
            // to name.
            if !names.is_empty() {
                self.builder.record(target, last, UseKind::Import);
            }
            self.builder.alias("*", target, Flags::FILE_LOCAL);
            return;
        }
        // A package of the project may have further classes in a dependency, or in generated code.
        let outside = self.builder.import_of(Specifier::Outside);
        let outside = self
            .builder
            .quiet_member(outside, self.builder.text(last), Namespace::all());
        let target = if is_static {
            target
        } else {
            self.builder.either(target, outside)
        };
        self.builder.record(target, last, UseKind::Import);
        let alias = self
            .builder
            .alias(self.builder.text(last), target, Flags::FILE_LOCAL);
        self.builder.decl(alias).namespace = if is_static {
            Namespace::all()
        } else {
            Namespace::TYPE
        };
    }

    /// The class `name`, if `qualifier` is written like a package of several segments.
    pub(super) fn class_in_package(
        &mut self,
        qualifier: Node<'_>,
        name: Node<'_>,
    ) -> Option<ExprId> {
        if !is_type_name(self.builder.text(name)) && qualifier.kind() != Kind::ScopedType {
            return None;
        }
        let segments = dotted(qualifier).filter(|segments| segments.len() > 1)?;
        segments
            .iter()
            .all(|&segment| !self.builder.text(segment).contains(char::is_uppercase))
            .then(|| {
                let path = self.join(&segments);
                let package = self.builder.import(&path);
                self.builder.member(package, name, Namespace::TYPE)
            })
    }

    /// The name of the package that `segments` spell.
    fn join(&mut self, segments: &[Node<'_>]) -> String {
        segments
            .iter()
            .for_each(|&segment| self.builder.lexeme(segment, Lexeme::ModulePath));
        segments
            .iter()
            .map(|&segment| self.builder.text(segment))
            .collect::<Vec<_>>()
            .join(".")
    }
}

/// The segments of `a.b.c`, if `node` is nothing but that.
fn dotted(mut node: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut segments = Vec::new();
    while !matches!(node.kind(), Kind::Identifier | Kind::TypeName) {
        let (qualifier, name) = match node.kind() {
            Kind::ScopedIdentifier => (node.field(Field::Scope)?, node.field(Field::Name)?),
            Kind::FieldAccess | Kind::ScopedType => (node.first_child()?, node.children().last()?),
            _ => return None,
        };
        segments.push(name);
        node = qualifier;
    }
    segments.push(node);
    segments.reverse();
    Some(segments)
}
