//! Reads the operands of a rule out of the code: arguments, entries, constants and strings.

use fgd_facts::{DeclKind, Expr, ExprId, Facts, FileId, List, path};
use fgd_graph::DeclRef;

use super::{MAX_STEPS, Subject, Wirer};
use crate::rules::{Operand, Selector, Start, Step};

#[derive(Clone, PartialEq)]
pub enum Value {
    Expr(FileId, ExprId),
    Decl(DeclRef),
    Text(String),
}

impl Wirer<'_, '_, '_> {
    pub fn select(&mut self, operand: &Operand, subject: &Subject) -> Option<Value> {
        let mut selectors = operand.0.iter();
        selectors.find_map(|selector| self.select_one(selector, subject))
    }

    /// The first alternative of `operand` that is a string of which something is known.
    pub fn select_text(&mut self, operand: &Operand, subject: &Subject) -> Option<String> {
        self.select_texts(operand, subject).into_iter().next()
    }

    /// The same where a list of strings is allowed too.
    pub fn select_texts(&mut self, operand: &Operand, subject: &Subject) -> Vec<String> {
        let found = operand.0.iter().find_map(|selector| {
            let value = self.select_one(selector, subject)?;
            let items = self.items_or_itself(value);
            let texts: Vec<_> = items.iter().filter_map(|item| self.text(item)).collect();
            (!texts.is_empty()).then_some(texts)
        });
        found.unwrap_or_default()
    }

    pub(super) fn select_one(&mut self, selector: &Selector, subject: &Subject) -> Option<Value> {
        let start = match &selector.start {
            Start::Itself => Value::Expr(subject.file, subject.expr),
            Start::Target => Value::Decl(subject.target()?),
            Start::File => Value::Decl(DeclRef::module(subject.file)),
            Start::Caller => Value::Decl(DeclRef {
                file: self.file,
                id: self.facts[subject.site].owner,
            }),
            Start::Name => Value::Text(subject.name()?.to_owned()),
            Start::Literal(text) => Value::Text(text.clone()),
        };
        let mut steps = selector.steps.iter();
        steps.try_fold(start, |value, step| self.step(value, step))
    }

    fn step(&mut self, value: Value, step: &Step) -> Option<Value> {
        match step {
            Step::Position(position) => self.items(value).into_iter().nth(*position),
            Step::Last => self.items(value).pop(),
            Step::Entry(key) => self.entry(value, key),
            Step::TypeArgument(position) => {
                let Value::Expr(file, expr) = value else {
                    return None;
                };
                let arguments = type_arguments(self.inspector.facts(file), expr);
                Some(Value::Expr(file, *arguments.get(*position)?))
            }
            Step::Receiver => {
                let Value::Expr(file, expr) = value else {
                    return None;
                };
                let receiver = self.inspector.facts(file).receiver(expr)?;
                Some(Value::Expr(file, receiver))
            }
            Step::Later(name) => {
                let Value::Expr(file, call) = value else {
                    return None;
                };
                let facts = self.facts;
                let chain = (file == self.file).then(|| self.holders().outermost(call))??;
                let mut later = facts.chain(chain).take_while(|&link| link != call);
                let found = later.find(|&link| facts.callee_name(link) == name)?;
                Some(Value::Expr(file, found))
            }
            Step::Earlier(name) => {
                let Value::Expr(file, call) = value else {
                    return None;
                };
                let facts = self.inspector.facts(file);
                let mut earlier = facts.chain(call).skip(1);
                let found = earlier.find(|&link| facts.callee_name(link) == name)?;
                Some(Value::Expr(file, found))
            }
            Step::Origin => {
                let Value::Expr(file, last) = self.initial_value(value) else {
                    return None;
                };
                let facts = self.inspector.facts(file);
                let links = std::iter::successors(Some(last), |&link| facts.receiver(link));
                links.last().map(|first| Value::Expr(file, first))
            }
            Step::Code => self.code_of(value).map(Value::Decl),
            Step::Lowercase => Some(Value::Text(self.text(&value)?.to_lowercase())),
            Step::Annotation(name) => {
                let decl = self.declaration(&value)?;
                let facts = self.inspector.facts(decl.file);
                let mut annotations = self.annotations(decl).into_iter().map(|it| it.expr);
                let found = annotations.find(|&it| facts.callee_name(it).starts_with(name))?;
                Some(Value::Expr(decl.file, found))
            }
            Step::Class => {
                let decl = self.declaration(&value)?;
                self.inspector.enclosing_type(decl).map(Value::Decl)
            }
            Step::Stem => {
                let decl = self.declaration(&value)?;
                let stem = path::stem(self.inspector.path(decl.file));
                Some(Value::Text(stem.to_owned()))
            }
            Step::Spelling => {
                let decl = self.declaration(&value)?;
                Some(Value::Text(self.inspector.name(decl).to_owned()))
            }
        }
    }

    /// The positional arguments of a call, the items of a list, or the parameters of a function.
    pub fn items(&mut self, value: Value) -> Vec<Value> {
        let value = self.initial_value(value);
        if let Some(function) = self.declaration(&value) {
            let params = self.inspector.facts(function.file).params(function.id);
            return params.map(|id| Value::Decl(function.sibling(id))).collect();
        }
        let Value::Expr(file, expr) = value else {
            return Vec::new();
        };
        let facts = self.inspector.facts(file);
        let items = facts.positional(expr);
        items.map(|item| Value::Expr(file, item)).collect()
    }

    /// The items of a literal list; any other value stands for a list of one.
    pub fn items_or_itself(&mut self, value: Value) -> Vec<Value> {
        if let Value::Expr(file, expr) = self.initial_value(value.clone())
            && let items @ [_, ..] = self.inspector.facts(file).items(expr)
        {
            return items.iter().map(|&item| Value::Expr(file, item)).collect();
        }
        vec![value]
    }

    /// The items of a list or the arguments of a call, with each list among them spread out.
    pub fn flattened(&mut self, value: Value) -> Vec<Value> {
        let items = self.items(value).into_iter();
        items.flat_map(|item| self.items_or_itself(item)).collect()
    }

    pub fn entry(&mut self, value: Value, key: &str) -> Option<Value> {
        // The attributes of a class or a module are its entries: `template_name = "cart.html"`.
        if let Value::Decl(holder) = value
            && matches!(
                self.inspector.decl(holder).kind,
                DeclKind::Class | DeclKind::Module
            )
        {
            return self.inspector.member(holder, key).map(Value::Decl);
        }
        let Value::Expr(file, expr) = self.initial_value(value) else {
            return None;
        };
        let facts = self.inspector.facts(file);
        if let Expr::Decl(id) = facts[expr] {
            // The method of `{ handler() { … } }` is an entry too.
            let member = self.inspector.member(DeclRef { file, id }, key)?;
            return Some(self.initial_value(Value::Decl(member)));
        }
        // A keyword is spelled as its parameter, which in PHP starts with a dollar sign.
        let is_key = |entry: &(&str, ExprId)| entry.0.trim_start_matches('$') == key;
        let (_, entry) = facts.entries(expr).find(is_key)?;
        Some(Value::Expr(file, entry))
    }

    /// The declaration that a value is, or names.
    pub fn declaration(&mut self, value: &Value) -> Option<DeclRef> {
        match *value {
            Value::Decl(decl) => Some(decl),
            Value::Expr(file, expr) => self.inspector.named(file, expr),
            Value::Text(_) => None,
        }
    }

    /// Goes from the name of a variable or a constant to what it was first given.
    pub fn initial_value(&mut self, mut value: Value) -> Value {
        for _ in 0..MAX_STEPS {
            let Some(variable) = self.declaration(&value) else {
                break;
            };
            let decl = self.inspector.decl(variable);
            let holds_value = matches!(
                decl.kind,
                DeclKind::Variable | DeclKind::Field | DeclKind::Variant
            );
            if !holds_value || !decl.value.is_known() {
                break;
            }
            value = Value::Expr(variable.file, decl.value);
        }
        value
    }
}

/// Those of `Handler<Order>` and of `send<Order>(…)`.
fn type_arguments(facts: &Facts, expr: ExprId) -> &[ExprId] {
    match facts[expr] {
        Expr::Apply { args, .. } => facts.list(args),
        Expr::Call { callee, .. } => type_arguments(facts, callee),
        _ => facts.list(List::default()),
    }
}
