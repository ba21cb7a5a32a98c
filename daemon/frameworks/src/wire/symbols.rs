//! Finds the project's symbols that a rule points at.

use fgd_facts::{DeclId, DeclKind, Expr, Special, UseId, path};
use fgd_graph::DeclRef;

use super::{HOLE, MAX_STEPS, Subject, Value, Wirer};
use crate::rules::Symbols;

impl Wirer<'_, '_, '_> {
    pub(super) fn symbols(&mut self, wanted: &Symbols, subject: &Subject) -> Vec<DeclRef> {
        let mut holders = Vec::from_iter(self.named_by(wanted, subject));
        if let Some(list) = self.select(&wanted.each_of, subject) {
            for item in self.items(list) {
                holders.extend(self.code_of(item));
            }
        }
        if holders.is_empty() {
            return holders;
        }
        let names = self.select_texts(&wanted.member, subject).join(" ");
        let mut symbols = Vec::new();
        for holder in holders {
            if names.is_empty() || self.inspector.decl(holder).kind.is_function() {
                symbols.push(holder);
                continue;
            }
            for name in names.split(' ') {
                if name == Special::Constructor.text() {
                    let is_constructor = |kind| kind == DeclKind::Constructor;
                    symbols.extend(self.inspector.members_of_kind(holder, is_constructor));
                } else {
                    symbols.extend(self.inspector.member(holder, name));
                }
            }
        }
        symbols
    }

    fn named_by(&mut self, wanted: &Symbols, subject: &Subject) -> Option<DeclRef> {
        wanted.of.0.iter().find_map(|selector| {
            let value = self.select_one(selector, subject)?;
            if wanted.is_in_scope {
                let scope = self.facts[self.facts[subject.site].owner].scope;
                let path = self.text(&value)?;
                return self.inspector.in_scope(scope, &path);
            }
            self.code_of(value)
        })
    }

    /// The methods of a class, with those that it inherits from the project's own classes.
    pub fn methods_of(&mut self, class: DeclRef) -> Vec<DeclRef> {
        let is_method = |kind| kind == DeclKind::Method;
        let inspector = &mut *self.inspector;
        let mut methods = inspector.members_of_kind(class, is_method);
        for supertype in inspector.supertypes(class) {
            for inherited in inspector.members_of_kind(supertype, is_method) {
                let name = inspector.name(inherited);
                if inspector.member(class, name) == Some(inherited) {
                    methods.push(inherited);
                }
            }
        }
        methods
    }

    /// The outside paths of the libraries' classes that `class` derives from, however remotely.
    pub fn outside_bases(&mut self, class: DeclRef) -> Vec<String> {
        let bases = self.inspector.decl(class).bases;
        let mut paths = Vec::new();
        for &base in self.inspector.facts(class.file).list(bases) {
            paths.extend_from_slice(&self.inspector.outside_paths(class.file, base));
        }
        paths
    }

    /// The classes that the file declares.
    pub fn classes(&self) -> Vec<DeclRef> {
        let file = self.file;
        let declared = (0..).map(DeclId).zip(&self.facts.decls);
        let classes = declared.filter(|(_, decl)| decl.kind == DeclKind::Class && decl.is_symbol());
        classes.map(|(id, _)| DeclRef { file, id }).collect()
    }

    /// The module at `__DIR__ . '/api.php'` or at `base_path('routes/api.php')`.
    pub(super) fn module_at(&mut self, value: &Value) -> Option<DeclRef> {
        let written = self.text(value).or_else(|| {
            let first = self.items(value.clone()).into_iter().next()?;
            self.text(&first)
        })?;
        let own = self.inspector.path(self.file);
        if path::extension(&written) != path::extension(own) {
            return None;
        }
        let relative = written.trim_start_matches(HOLE);
        let mut paths = path::ancestors(own).filter_map(|folder| path::join(folder, relative));
        let file = paths.find_map(|candidate| self.inspector.file_at(&candidate))?;
        Some(DeclRef::module(file))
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
    pub fn code_of(&mut self, value: Value) -> Option<DeclRef> {
        self.code_behind(value, MAX_STEPS)
    }

    fn code_behind(&mut self, value: Value, steps_left: usize) -> Option<DeclRef> {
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
