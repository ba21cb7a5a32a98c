//! Telling the cases of a union apart by a tag, as `shape.kind === "circle"` does.
//!
//! A type with `kind: "circle"` gets a hidden member `kind=circle` whose type is the type itself.
//! Reading that member of a union then gives the case that has it.

use fgd_facts::{DeclKind, Expr, ExprId, Namespace, Proof, ScopeId, Span, Sym};

use super::Lowerer;

use crate::syntax::{Field, Kind, Node, is_identifier_char};

/// No name that is written has this namespace, so nothing else finds a hidden member.
const HIDDEN: Namespace = Namespace::MACRO;
/// A longer type is no list of tags.
const MAX_TAGS_LENGTH: usize = 200;
const MAX_TAG_LENGTH: usize = 48;

/// `kind: "circle"` in a literal.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    key: Span,
    /// The name of the hidden member that the case has.
    member: Sym,
}

impl Lowerer<'_> {
    pub(super) fn tag_of_pair(&mut self, pair: Node<'_>) -> Option<Tag> {
        let key = pair.field(Field::Key)?.span();
        let value = pair.field(Field::Value)?;
        let written = self.builder.text(value);
        if !matches!(value.kind(), Kind::String | Kind::Member) || written.len() > MAX_TAG_LENGTH {
            return None;
        }
        let member = format!("{}={}", self.builder.text(key), tag_of(written)?);
        Some(Tag {
            key,
            member: self.builder.sym(&member),
        })
    }

    /// What is expected of a literal, for its key `key`. The tag itself is a member of every case.
    pub(super) fn tagged_case(&mut self, expected: ExprId, tag: Tag, key: Node<'_>) -> ExprId {
        if key.span() == tag.key {
            return expected;
        }
        let case = self.builder.expr(Expr::Member {
            base: expected,
            name: tag.member,
            namespace: HIDDEN,
        });
        self.builder.either(case, expected)
    }

    /// Notes the tags of `field`, one of `members`, if `written`, its type or its fixed value, is
    /// made of any.
    pub(super) fn declare_tags(&mut self, members: ScopeId, field: &str, written: &str) {
        if written.len() > MAX_TAGS_LENGTH {
            return;
        }
        for tag in written.split('|').filter_map(tag_of) {
            let this = self
                .builder
                .expr(Expr::This(self.builder.facts()[members].owner));
            let hidden = self
                .builder
                .binding(DeclKind::Field, &format!("{field}={tag}"));
            let hidden = self.builder.decl(hidden);
            hidden.scope = members;
            hidden.namespace = HIDDEN;
            hidden.value = this;
        }
    }

    /// What it proves that `field`, a member whose value is `value`, equals `label`.
    pub(super) fn proof_of_tag(
        &mut self,
        field: Node<'_>,
        value: ExprId,
        label: Node<'_>,
    ) -> Option<Proof> {
        let Expr::Member { base, name, .. } = self.builder.facts()[value] else {
            return None;
        };
        if !base.is_known() {
            return None;
        }
        let subject = field.of_kind(Kind::Member)?.field(Field::Object)?;
        let hidden = format!(
            "{}={}",
            self.builder.facts().text(name),
            tag_of(self.builder.text(label))?
        );
        let case = self.builder.quiet_member(base, &hidden, HIDDEN);
        self.proof(subject, case)
    }
}

/// The text of a string, or the last name of an enum member or a constant.
fn tag_of(written: &str) -> Option<&str> {
    let written = written
        .trim_ascii()
        .trim_end_matches(" as const")
        .trim_start_matches("typeof ");
    if let Some(quoted) = written.strip_prefix(['"', '\'']) {
        return quoted.strip_suffix(['"', '\'']);
    }
    let (qualifier, name) = written.rsplit_once('.').unwrap_or(("", written));
    let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
    let is_member =
        qualifier.starts_with(char::is_uppercase) && name.starts_with(char::is_uppercase);
    ((is_constant || is_member) && name.chars().all(is_identifier_char)).then_some(name)
}
