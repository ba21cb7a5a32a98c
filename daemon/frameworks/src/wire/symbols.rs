//! Finds the project's symbols that a rule points at.

use fgd_facts::{DeclId, DeclKind, Expr, UseId};
use fgd_graph::DeclRef;

use super::{MAX_STEPS, Subject, Value, Wirer};
use crate::rules::Symbols;

impl Wirer<'_, '_, '_> {
    pub(super) fn symbols(&mut self, wanted: &Symbols, subject: &Subject) -> Vec<DeclRef> {
        let mut selectors = wanted.of.0.iter();
        let found = selectors.find_map(|selector| {
            let value = self.select_one(selector, subject)?;
            if wanted.is_in_scope {
                let scope = self.facts[self.facts[subject.site].owner].scope;
                let path = self.text(&value)?;
                return self.inspector.in_scope(scope, &path);
            }
            self.code_behind(value, MAX_STEPS)
        });
        let Some(found) = found else {
            return Vec::new();
        };
        let members = self.select_texts(&wanted.member, subject);
        if members.is_empty() || self.inspector.decl(found).kind.is_function() {
            return vec![found];
        }
        let names = members.iter().flat_map(|names| names.split(' '));
        let members = names.filter_map(|name| self.inspector.member(found, name));
        members.collect()
    }

    /// The string that spells the name of `target`, if its place is known; otherwise the subject.
    pub(super) fn site_of(&mut self, target: DeclRef, wanted: &Symbols, at: &Subject) -> UseId {
        let mut operands = [&wanted.member, &wanted.of].into_iter();
        let anchor = operands.find_map(|operand| {
            let value = self.select(operand, at)?;
            self.anchor_naming(target, &value, at.site)
        });
        anchor.unwrap_or(at.site)
    }

    /// Where `value` stands after `site`, if it is a string that ends in the name of `target`.
    pub fn anchor_naming(&mut self, target: DeclRef, value: &Value, site: UseId) -> Option<UseId> {
        let &Value::Expr(file, string) = value else {
            return None;
        };
        if file != self.file {
            return None;
        }
        let facts = self.facts;
        let anchor = facts.anchor(string, facts[site].offset)?;
        let is_spelled = target.id == DeclId::MODULE
            || facts.text(facts[anchor].name) == self.inspector.name(target);
        // A constant's string, or the same word in later code, is not this one.
        (is_spelled && facts[anchor].owner == facts[site].owner).then_some(anchor)
    }

    /// The function, class or module that a value stands for.
    pub fn code_behind(&mut self, value: Value, steps_left: usize) -> Option<DeclRef> {
        let steps_left = steps_left.checked_sub(1)?;
        if let Some(decl) = self.declaration(&value) {
            let kind = self.inspector.decl(decl).kind;
            if kind.is_function() || kind.is_type() || kind == DeclKind::Module {
                return Some(decl);
            }
        }
        if let Some(dotted_name) = self.text(&value) {
            return self.inspector.by_dotted_name(self.file, &dotted_name);
        }
        if let Some(class) = self.class_of(&value) {
            return Some(class);
        }
        let Value::Expr(file, call) = self.initial_value(value) else {
            return None;
        };
        let facts = self.inspector.facts(file);
        match facts[call] {
            Expr::Decl(id) if facts[id].kind.is_function() => Some(DeclRef { file, id }),
            Expr::Call { callee, .. } => {
                // `login_required(profile)`, then `show_page(db)`, then `Profile.as_view()`.
                let wrapped = facts
                    .positional(call)
                    .filter(|&arg| facts.string(arg).is_none());
                let parts = wrapped.map(|arg| (arg, true)).chain([(callee, true)]);
                let receiver = facts.receiver(call).map(|receiver| (receiver, false));
                parts.chain(receiver).find_map(|(part, must_run)| {
                    let code = self.code_behind(Value::Expr(file, part), steps_left)?;
                    let runs = self.inspector.decl(code).kind.is_function()
                        || matches!(facts[part], Expr::Call { .. });
                    (runs || !must_run).then_some(code)
                })
            }
            _ => None,
        }
    }

    /// The project's class that a value is, or is an instance of.
    pub fn class_of(&mut self, value: &Value) -> Option<DeclRef> {
        match *value {
            Value::Expr(file, expr) => self.inspector.class_of(file, expr),
            Value::Decl(decl) => self.inspector.class_of_declaration(decl),
            Value::Text(_) => None,
        }
    }
}
