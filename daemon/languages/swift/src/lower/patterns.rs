//! Patterns, which the grammar gives as a flat run of parts.

use fgd_facts::{ExprId, Namespace};

use super::Lowerer;
use super::types::is_type;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Matches `value` against a pattern, whose variables are seen from the offset `from` on.
    /// `binds` says that a `let` around it makes a variable of each name.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId, from: u32, binds: bool) {
        self.pattern_parts(&node.parts().collect::<Vec<_>>(), value, from, binds);
    }

    pub(super) fn pattern_parts(
        &mut self,
        parts: &[Node<'_>],
        mut value: ExprId,
        from: u32,
        binds: bool,
    ) {
        let binds = binds || parts.iter().any(|part| part.kind() == Kind::Binding);
        let inner = parts.iter().filter(|part| part.kind() == Kind::Pattern);
        if let Some(dot) = parts.iter().rposition(|part| part.kind() == Kind::Dot) {
            let Some(&case) = parts.get(dot + 1) else {
                return;
            };
            let named = parts[..dot]
                .iter()
                .find(|part| is_type(part))
                .map(|&written| self.ty(written));
            let whole = named.map_or(value, |ty| self.builder.instance(ty));
            self.member(whole, case, Namespace::VALUE);
            let name = self.name_at(case);
            let whole = self.builder.either(value, whole);
            for (position, &part) in inner.enumerate() {
                let payload = if name == "some" {
                    value
                } else {
                    self.builder.quiet_member(
                        whole,
                        &format!("{name}.{position}"),
                        Namespace::VALUE,
                    )
                };
                self.pattern(part, payload, from, binds);
            }
            return;
        }
        if let Some(&written) = parts
            .iter()
            .find(|part| is_type(part) || part.kind() == Kind::Annotation)
        {
            let ty = self.ty(written);
            value = self.builder.instance(ty);
        }
        let is_tuple = parts.iter().any(|part| part.kind() == Kind::Comma);
        for (position, &part) in inner.clone().enumerate() {
            let item = if is_tuple {
                self.position(value, position)
            } else {
                value
            };
            self.pattern(part, item, from, binds);
        }
        if inner.clone().next().is_some() {
            return;
        }
        for &part in parts.iter() {
            if part.kind() == Kind::Identifier && (binds || part.is_field(Field::BoundIdentifier)) {
                self.builder
                    .local(self.name_at(part), from, ExprId::UNKNOWN, value);
            } else if !is_type(&part) && part.kind() != Kind::Annotation {
                self.visit_expecting(part, value);
            }
        }
    }
}
