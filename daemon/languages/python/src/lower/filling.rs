//! A container that starts empty has the type of what is put into it.
//!
//! ```python
//! carts = []
//! carts.append(Cart())
//! ```

use fgd_facts::{DeclId, DeclKind, ExprId, ScopeId};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// A container takes its element type from this many of the places that fill it.
const MAX_FILLERS: usize = 8;

/// By the scope and the name of the local or the field that holds each.
pub(super) type EmptyContainers<'s> = FxHashMap<(ScopeId, &'s str), Container>;

pub(super) struct Container {
    holder: DeclId,
    /// Its type in the prelude.
    kind: &'static str,
    /// Any of the elements that have been put in so far.
    element: ExprId,
    fillers: usize,
}

impl<'s> Lowerer<'s> {
    /// Notes the assignment of `value` to `target`, which has just declared `holder`.
    pub(super) fn note_container(&mut self, target: Node<'_>, value: Node<'_>, holder: DeclId) {
        let Some(place) = self.place_of(target) else {
            return;
        };
        let kind = match self.builder.text(value) {
            "[]" | "list()" => "list",
            "{}" | "dict()" => "dict",
            "set()" => "set",
            _ => {
                self.containers.remove(&place);
                return;
            }
        };
        let decl = &self.builder.facts()[holder];
        if matches!(decl.kind, DeclKind::Variable | DeclKind::Field) && decl.scope == place.0 {
            let container = Container {
                holder,
                kind,
                element: ExprId::UNKNOWN,
                fillers: 0,
            };
            self.containers.insert(place, container);
        }
    }

    /// Notes a call such as `carts.append(cart)`.
    pub(super) fn fill_by_call(&mut self, function: Node<'_>, args: &[ExprId]) {
        if let [element] = *args
            && matches!(self.last_name(function), "append" | "add")
            && let Some(container) = function.field(Field::Object)
        {
            self.fill(container, element);
        }
    }

    pub(super) fn fill(&mut self, container: Node<'_>, element: ExprId) {
        let place = self.place_of(container);
        let Some(container) = place.and_then(|place| self.containers.get_mut(&place)) else {
            return;
        };
        if !element.is_known() || container.fillers == MAX_FILLERS {
            return;
        }
        let element = self.builder.facts().without_content(element);
        container.fillers += 1;
        container.element = self.builder.union(container.element, element);
        let Container {
            holder,
            kind,
            element,
            ..
        } = *container;
        self.builder.decl(holder).value = match kind {
            "dict" => self.container(kind, &[&[ExprId::UNKNOWN], &[element]]),
            _ => self.container(kind, &[&[element]]),
        };
    }

    /// The scope and the name of a local, or of a field of `self`.
    fn place_of(&self, path: Node<'_>) -> Option<(ScopeId, &'s str)> {
        let facts = self.builder.facts();
        let scope = self.builder.scope();
        if !facts[scope].kind.is_local() {
            return None;
        }
        if path.kind() == Kind::Identifier {
            return Some((scope, self.builder.text(path)));
        }
        let (receiver, class) = self.function.receiver?;
        let is_field = self.builder.text(path.field(Field::Object)?) == receiver;
        is_field.then(|| (facts[class].body, self.last_name(path)))
    }
}
