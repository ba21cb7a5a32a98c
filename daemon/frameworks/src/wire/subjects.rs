//! The calls, annotations and supertypes of a file, and the rules that match each.

use std::rc::Rc;

use fgd_facts::{DeclId, Expr, ExprId, Facts, FileId, Span, UseId, UseKind};
use fgd_graph::DeclRef;

use super::{Value, Wirer};
use crate::rules::{Condition, Rule, last_name};

/// A piece of code that a rule may match.
#[derive(Clone)]
pub struct Subject {
    pub file: FileId,
    /// With its arguments.
    pub expr: ExprId,
    pub kind: SubjectKind,
    /// Where it stands in the file that is being wired. Of no use for code in another file.
    pub site: UseId,
    /// The outside path that a rule matched.
    path: Option<Rc<str>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SubjectKind {
    Call,
    Annotation(DeclId),
    Supertype(DeclId),
}

impl Subject {
    pub fn new(file: FileId, expr: ExprId, kind: SubjectKind, site: UseId) -> Subject {
        Subject {
            file,
            expr,
            kind,
            site,
            path: None,
        }
    }

    pub fn matched_as(&self, path: Rc<str>) -> Subject {
        Subject {
            path: Some(path),
            ..self.clone()
        }
    }

    /// The last name of the path that matched.
    pub fn name(&self) -> Option<&str> {
        self.path.as_deref().map(last_name)
    }

    pub fn target(&self) -> Option<DeclRef> {
        match self.kind {
            SubjectKind::Call => None,
            SubjectKind::Annotation(id) | SubjectKind::Supertype(id) => Some(DeclRef {
                file: self.file,
                id,
            }),
        }
    }
}

impl Wirer<'_, '_, '_> {
    /// In source order, so that a group of routes comes before those inside it.
    pub fn subjects(&self) -> Vec<Subject> {
        let facts = self.facts;
        let mut subjects = Vec::new();
        if !self.rules.has_rules() {
            return subjects;
        }
        for (site, written) in (0..).map(UseId).zip(&facts.uses) {
            let mut add = |expr, kind| subjects.push(Subject::new(self.file, expr, kind, site));
            match written.kind {
                UseKind::Call | UseKind::Macro => add(written.expr, SubjectKind::Call),
                UseKind::Decorator => {
                    if let Some((decl, expr)) = annotation_at(facts, site) {
                        add(expr, SubjectKind::Annotation(decl));
                    }
                }
                UseKind::Extends => {
                    let bases = facts.list(facts[written.owner].bases);
                    let is_this = |&&base: &&ExprId| facts.callee(base) == written.expr;
                    let base = bases.iter().find(is_this).unwrap_or(&written.expr);
                    add(*base, SubjectKind::Supertype(written.owner));
                }
                _ => {}
            }
        }
        subjects
    }

    /// The rules that match, each with the outside path that it matched.
    pub(super) fn rules_for(&mut self, subject: &Subject) -> Vec<(&'static Rule, Rc<str>)> {
        let facts = self.inspector.facts(subject.file);
        let callee = facts.callee(subject.expr);
        // Going by the last name spares most calls the search for their paths.
        let is_passed_over = match facts[callee] {
            Expr::Member { name, .. } => !self.rules.has_rules_for(facts.name(name)),
            Expr::Name { name, .. } => {
                !self.rules.has_rules_for(facts.name(name))
                    && !self.inspector.may_be_renamed(subject.file, callee)
            }
            _ => false,
        };
        if is_passed_over {
            return Vec::new();
        }
        if subject.kind == SubjectKind::Call
            && let Some(own) = self.inspector.named(subject.file, callee)
            && self.inspector.decl(own).kind.is_function()
        {
            return Vec::new();
        }
        let mut matched: Vec<(&Rule, Rc<str>)> = Vec::new();
        for path in self.inspector.outside_paths(subject.file, callee).iter() {
            for rule in self.rules.candidates(path) {
                let patterns = match subject.kind {
                    SubjectKind::Supertype(_) => &rule.extends,
                    SubjectKind::Call | SubjectKind::Annotation(_) => &rule.on,
                };
                let is_new = matched.iter().all(|known| !std::ptr::eq(known.0, rule));
                if is_new && patterns.matches(path) && self.meets_conditions(rule, subject) {
                    matched.push((rule, Rc::from(path.as_str())));
                }
            }
        }
        matched
    }

    fn meets_conditions(&mut self, rule: &Rule, subject: &Subject) -> bool {
        let mut holds = |condition: &Condition| {
            let Some(Value::Expr(file, expr)) = self.select(&condition.operand, subject) else {
                return false;
            };
            let paths = self.inspector.outside_paths(file, expr);
            paths.iter().any(|path| condition.is.matches(path))
        };
        rule.when.as_ref().is_none_or(&mut holds) && !rule.unless.as_ref().is_some_and(holds)
    }

    /// The annotations of `decl`, wherever that is declared.
    pub fn annotations(&mut self, decl: DeclRef) -> Vec<Subject> {
        self.inspector.decl(decl);
        let kind = SubjectKind::Annotation(decl.id);
        let annotations = self.inspector.facts(decl.file).annotations_of(decl.id);
        let subject = |expr| Subject::new(decl.file, expr, kind, UseId::default());
        annotations.map(subject).collect()
    }

    /// Whether the call or annotation `expr` is one of these outside paths.
    pub fn is_one_of(&mut self, file: FileId, expr: ExprId, paths: &[&str]) -> bool {
        let callee = self.inspector.facts(file).callee(expr);
        let own = self.inspector.outside_paths(file, callee);
        own.iter().any(|path| paths.contains(&path.as_str()))
    }
}

/// The declaration that the annotation at `site` stands on, and the annotation with its arguments.
fn annotation_at(facts: &Facts, site: UseId) -> Option<(DeclId, ExprId)> {
    let written = &facts[site];
    let name = facts.callee(written.expr);
    let is_named = |expr: &ExprId| facts.callee(*expr) == name;
    // `@Get("/a") @Get("/b")`: equal names are one expression, so they are told apart by order.
    let owner = facts.detail(written.owner)?;
    let before = facts.uses_in(Span::new(owner.span.start, written.offset));
    let earlier = before.iter().filter(|other| {
        other.kind == UseKind::Decorator && other.owner == written.owner && is_named(&other.expr)
    });
    let annotated = std::iter::once(written.owner).chain(facts.params(written.owner));
    let mut namesakes = annotated.flat_map(|decl| {
        let annotations = facts.annotations_of(decl).filter(is_named);
        annotations.map(move |expr| (decl, expr))
    });
    namesakes.nth(earlier.count())
}
