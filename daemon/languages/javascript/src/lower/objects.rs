//! Object literals.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Form, Namespace};
use fgd_syntax::Lowering;

use super::expressions::MAX_LISTED_ELEMENTS;
use super::sites::{Exposure, Holder, Site};
use super::{INDEXED, Lowerer};
use crate::syntax::{Field, Kind, Node, unquoted};

impl<'s> Lowerer<'s> {
    pub(super) fn object_literal(&mut self, node: Node<'_>, exposure: Exposure) -> ExprId {
        let decl = self.object(self.nameless(node, exposure), node, ExprId::UNKNOWN);
        self.builder.expr(Expr::Decl(decl))
    }

    /// `expected` is a value of the type that the literal is written to have.
    pub(super) fn object(&mut self, site: Site<'s>, node: Node<'_>, expected: ExprId) -> DeclId {
        let (decl, mut members) = self.empty_object(site);
        self.end_header_before(decl, node);
        members.receiver.value = self.builder.either(expected, members.receiver.value);
        self.properties(decl, members, node);
        decl
    }

    pub(super) fn empty_object(&mut self, site: Site<'s>) -> (DeclId, Holder) {
        let decl = self.declare(DeclKind::Object, site);
        self.builder.decl(decl).namespace &= Namespace::TERM;
        let is_nested = self.builder.facts()[site.scope].kind == fgd_facts::ScopeKind::Members;
        let exposure = if site.exposure == Exposure::All && is_nested {
            Exposure::Keys
        } else {
            site.exposure
        };
        (decl, self.open_members(decl, exposure))
    }

    /// Declares the properties of the literal `node` in `members`. What it spreads becomes a base
    /// of `owner`.
    pub(super) fn properties(&mut self, owner: DeclId, members: Holder, node: Node<'_>) {
        let tag = node.children().find_map(|part| self.tag_of_pair(part));
        let members = Holder { tag, ..members };
        let is_exported = self.exported_literal == Some(node.start());
        let mut bases = Vec::new();
        let mut rows = Vec::new();
        for part in node.children() {
            if part.kind() == Kind::Spread {
                let spread = self.visit_optional(part.first_child());
                bases.push(self.builder.type_of(spread));
            } else if is_exported && let Some((name, value)) = passed_on_name(part) {
                let site = self.member_site(members, name, part);
                rows.push(Some(self.pass_on_as_export(site, value)));
            } else {
                rows.push(self.property(members, part));
            }
        }
        if members.exposure >= Exposure::Keys {
            self.declare_rows(members, &rows);
        }
        if !bases.is_empty() {
            bases.reverse();
            self.builder.add_bases(owner, &bases);
        }
    }

    /// In a table whose values are all literals, a subscript gives any of them.
    ///
    /// ```ts
    /// const LIMITS = { free: { seats: 1 }, team: { seats: 9 } };
    /// LIMITS[plan].seats;
    /// ```
    fn declare_rows(&mut self, members: Holder, rows: &[Option<DeclId>]) {
        let facts = self.builder.facts();
        let is_literal =
            |row: &Option<DeclId>| row.is_some_and(|row| facts[row].kind == DeclKind::Object);
        if !(1..=MAX_LISTED_ELEMENTS).contains(&rows.len()) || !rows.iter().all(is_literal) {
            return;
        }
        let mut any_row = ExprId::UNKNOWN;
        for &row in rows.iter().flatten() {
            let row = self.builder.expr(Expr::Decl(row));
            any_row = self.builder.union(any_row, row);
        }
        let subscript = self.builder.binding(DeclKind::Field, INDEXED);
        let subscript = self.builder.decl(subscript);
        subscript.scope = members.scope;
        subscript.value = any_row;
    }

    pub(super) fn property(&mut self, members: Holder, part: Node<'_>) -> Option<DeclId> {
        let (name, value) = match part.kind() {
            Kind::Method => {
                let name = part.field(Field::Name)?;
                self.key(members, name);
                let site = self.member_site(members, name, part);
                return Some(self.method(site, part));
            }
            Kind::Pair => (part.field(Field::Key)?, part.field(Field::Value)?),
            Kind::Shorthand => (part, part),
            _ => {
                self.visit(part);
                return None;
            }
        };
        let expected = self.key(members, name);
        let mut site = self.member_site(members, name, part);
        let is_plain_data = matches!(value.kind(), Kind::Number | Kind::Boolean | Kind::Null);
        if is_plain_data && site.exposure < Exposure::Keys {
            return None;
        }
        site.is_constant = site.exposure != Exposure::Hidden;
        // A property that passes on a name is no definition of its own.
        if matches!(value.kind(), Kind::Identifier | Kind::Shorthand)
            && site.exposure == Exposure::All
        {
            return Some(self.pass_on(site, value));
        }
        let ty = self.documented_type(part.start());
        let decl = self.define(site, ty, Some(value));
        if self.builder.facts()[decl].kind == DeclKind::Field {
            self.expect_literal(self.builder.facts()[decl].value, expected);
        }
        Some(decl)
    }

    /// Records a key as a use of the member that the literal is expected to have.
    pub(super) fn key(&mut self, members: Holder, name: Node<'_>) -> ExprId {
        let owner = self.builder.facts()[members.scope].owner;
        let form = match name.kind() {
            _ if self.builder.facts()[owner].kind != DeclKind::Object => return ExprId::UNKNOWN,
            Kind::ComputedName | Kind::Number => return ExprId::UNKNOWN,
            Kind::Shorthand => Form::ShorthandKey,
            Kind::String => Form::InString,
            _ => Form::Key,
        };
        let mut expected = self.builder.expr(Expr::Expected(owner));
        if let Some(tag) = members.tag {
            expected = self.tagged_case(expected, tag, name);
        }
        self.builder.key(expected, unquoted(name), form)
    }

    /// Like [`Lowerer::expect`], for the literals in `value` only.
    pub(super) fn expect_literal(&mut self, value: ExprId, expected: ExprId) {
        if !matches!(self.builder.facts()[value], Expr::Call { .. }) {
            self.expect(value, expected);
        }
    }

    /// Declares `site` as another name for all that the name or path at `node` means.
    pub(super) fn pass_on(&mut self, site: Site<'s>, node: Node<'_>) -> DeclId {
        let target = self.reference(node, Namespace::all());
        self.alias(site, target)
    }
}

/// The key and the value of `{ pay }` or `{ charge: pay }`.
fn passed_on_name(property: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    if property.kind() == Kind::Shorthand {
        return Some((property, property));
    }
    let value = property.field(Field::Value)?;
    let key = property.field(Field::Key)?;
    (value.kind() == Kind::Identifier).then_some((key, value))
}
