//! Reads what frameworks care about: strings, literal lists and maps, and annotations.

use serde::{Deserialize, Serialize};

use crate::{DeclId, DeclKind, Expr, ExprId, Facts};

/// A decorator, an annotation or an attribute on a declaration or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub decl: DeclId,
    /// Its name, or an [`Expr::Call`] of its name when it has arguments.
    pub expr: ExprId,
}

impl Facts {
    /// The annotations of `decl`, in source order.
    pub fn annotations_of(&self, decl: DeclId) -> impl Iterator<Item = ExprId> {
        let first = self
            .annotations
            .partition_point(|annotation| annotation.decl < decl);
        self.annotations[first..]
            .iter()
            .take_while(move |annotation| annotation.decl == decl)
            .map(|annotation| annotation.expr)
    }

    /// The text of a string literal, if it is short and no prose.
    pub fn string(&self, expr: ExprId) -> Option<&str> {
        match self[expr] {
            Expr::Text { text, .. } => Some(self.text(text)),
            _ => None,
        }
    }

    /// The elements of a literal list or tuple.
    pub fn items(&self, expr: ExprId) -> &[ExprId] {
        match self[expr] {
            Expr::Tuple(items) | Expr::Collection { items, .. } => self.list(items),
            _ => &[],
        }
    }

    /// What a call or an annotation names, without its arguments and type arguments.
    pub fn callee(&self, call: ExprId) -> ExprId {
        let callee = match self[call] {
            Expr::Call { callee, .. } => callee,
            _ => call,
        };
        match self[callee] {
            Expr::Apply { base, .. } => base,
            _ => callee,
        }
    }

    /// Whether some import has this specifier.
    pub fn imports_module(&self, name: &str) -> bool {
        self.specifiers().any(|specifier| specifier.text() == name)
    }

    /// The `get` of `app.get(…)`.
    pub fn callee_name(&self, call: ExprId) -> &str {
        match self[self.callee(call)] {
            Expr::Either(first, _) => self.callee_name(first),
            _ => self.last_name(self.callee(call)),
        }
    }

    /// The `app` of `app.get(…)`.
    pub fn receiver(&self, call: ExprId) -> Option<ExprId> {
        match self[self.callee(call)] {
            Expr::Member { base, .. } => Some(base),
            _ => None,
        }
    }

    /// The calls of a chain such as `get(show).post(save)`, from the last to the first.
    pub fn chain(&self, last: ExprId) -> impl Iterator<Item = ExprId> {
        let links = std::iter::successors(Some(last), |&link| self.receiver(link));
        links.take_while(|&link| matches!(self[link], Expr::Call { .. }))
    }

    /// The arguments of a call that have no keyword, or the items of a literal list. A trailing
    /// block is the last argument.
    pub fn positional(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let items = match self[expr] {
            Expr::Call { args, .. } => self.list(args),
            _ => self.items(expr),
        };
        items.iter().filter_map(|&item| match self[item] {
            Expr::Named { name, value } => {
                (self.name(name) == crate::Name::LAST_PARAMETER).then_some(value)
            }
            _ => Some(item),
        })
    }

    /// The keys and values of a literal map or object, or the keyword arguments of a call.
    pub fn entries(&self, expr: ExprId) -> impl Iterator<Item = (&str, ExprId)> {
        let members = match self[expr] {
            Expr::Decl(object) if self[object].kind == DeclKind::Object => {
                self.bindings(self[object].body).1
            }
            _ => &[],
        };
        let members = members
            .iter()
            .map(|&member| (self[member].name, self[member].value));
        let named = self
            .list(self[expr].list())
            .iter()
            .filter_map(|&item| match self[item] {
                Expr::Named { name, value } => Some((name, value)),
                _ => None,
            });
        members
            .chain(named)
            .map(|(key, value)| (self.text(key), value))
    }

    /// `expr` without the content that a literal carries: what gives it its type.
    #[inline]
    pub fn without_content(&self, expr: ExprId) -> ExprId {
        match self[expr] {
            Expr::Text { value, .. }
            | Expr::Template { value, .. }
            | Expr::Collection { value, .. } => value,
            _ => expr,
        }
    }
}
