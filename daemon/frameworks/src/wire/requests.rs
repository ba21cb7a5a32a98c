//! The places that send an HTTP request, or that name a route.

use fgd_facts::Expr;
use fgd_graph::wiring::{Destination, Request};

use super::subjects::SubjectKind;
use super::{HOLE, MAX_STEPS, Subject, Value, Wirer};
use crate::join::METHODS;
use crate::rules::{Operand, RequestRule, Rule};

impl Wirer<'_, '_, '_> {
    pub(super) fn add_request(
        &mut self,
        request: &RequestRule,
        rule: &Rule,
        subject: &Subject,
    ) -> Option<()> {
        let destination = if request.route.is_given() {
            Destination::Route(self.select_text(&request.route, subject)?)
        } else {
            Destination::Url {
                url: self.select_text(&request.url, subject).or_else(|| {
                    let value = self.select(&request.url, subject)?;
                    self.built_url(value)
                })?,
                method: self.methods(&request.method, subject).pop(),
            }
        };
        self.wiring.requests.push(Request {
            site: subject.site,
            destination,
            framework: Some(rule.framework),
            is_proved: !rule.likely,
        });
        Some(())
    }

    /// Applications wrap their HTTP clients, so `api.post("/items")`, `httpGet("/items")` and
    /// `request({ url: "/items" })` are possible requests whatever they call.
    pub(super) fn likely_request(&mut self, subject: &Subject) -> Option<()> {
        let facts = self.facts;
        let name = facts.text(facts[subject.site].name);
        let named_method = method_in(name);
        let is_sender = named_method.is_some() || SENDERS.iter().any(|end| ends_with(name, end));
        if !is_sender || subject.kind != SubjectKind::Call {
            return None;
        }
        let call = Value::Expr(self.file, subject.expr);
        let arguments = self.items(call.clone());
        let is_object = |argument: &&Value| matches!(argument, Value::Expr(_, expr) if matches!(facts[*expr], Expr::Decl(_)));
        let options: Vec<_> = arguments.iter().filter(is_object).chain([&call]).collect();
        let mut option = |key| {
            let mut holders = options.iter();
            holders.find_map(|&holder| self.entry(holder.clone(), key))
        };
        let url_option = option("url");
        let method_option = option("method");
        let mut candidates = arguments.iter().take(2).chain(&url_option);
        let receiver = facts
            .receiver(subject.expr)
            .map_or("", |it| facts.last_name(it));
        let is_on_client = CLIENTS.iter().any(|end| ends_with(receiver, end));
        let url = candidates.find_map(|value| {
            let text = self.text(value).or_else(|| self.built_url(value.clone()));
            text.filter(|text| is_url(text) || is_relative_url(text, is_on_client))
        })?;
        let mut written_methods = method_option.iter().chain(arguments.first());
        let method = named_method.or_else(|| written_methods.find_map(|value| self.method(value)));
        self.wiring.requests.push(Request {
            site: subject.site,
            destination: Destination::Url {
                url,
                method: method.map(str::to_owned),
            },
            framework: None,
            is_proved: false,
        });
        Some(())
    }

    /// The end of a URL that a function makes: the path that it is given, as in
    /// `page.url("/edit")`, or else the one that it returns.
    fn built_url(&mut self, mut value: Value) -> Option<String> {
        for _ in 0..MAX_STEPS {
            let Value::Expr(file, call) = self.initial_value(value) else {
                return None;
            };
            let facts = self.inspector.facts(file);
            if !matches!(facts[call], Expr::Call { .. }) {
                return None;
            }
            let first = facts.positional(call).next();
            if let Some(path) = first.and_then(|it| self.path_end(&Value::Expr(file, it))) {
                return Some(path);
            }
            let function = self.inspector.named(file, facts.callee(call))?;
            value = Value::Expr(function.file, self.inspector.decl(function).value);
            if let Some(path) = self.path_end(&value) {
                return Some(path);
            }
        }
        None
    }

    fn path_end(&mut self, value: &Value) -> Option<String> {
        let path = self.text(value)?;
        is_url(&path).then(|| format!("{HOLE}{path}"))
    }

    /// The HTTP methods of the first alternative that is present. None stands for any.
    pub fn methods(&mut self, operand: &Operand, subject: &Subject) -> Vec<String> {
        let Some(value) = self.select(operand, subject) else {
            return Vec::new();
        };
        // `.Methods("GET", "HEAD")`
        let mut items = self.items(value.clone());
        if items.is_empty() {
            items.push(value);
        }
        let methods = items.iter().filter_map(|item| self.method(item));
        methods.map(str::to_owned).collect()
    }

    /// `"post"`, `RequestMethod.POST` or `http.MethodPost`.
    fn method(&mut self, value: &Value) -> Option<&'static str> {
        match (self.text(value), value) {
            (Some(text), _) if is_url(&text) => None,
            (Some(text), _) => method_in(&text),
            (None, &Value::Expr(file, expr)) if self.declaration(value).is_none() => {
                method_in(self.inspector.facts(file).callee_name(expr))
            }
            (None, _) => None,
        }
    }
}

/// How the names of functions end that send a request with any method.
const SENDERS: [&str; 4] = ["fetch", "request", "api", "ajax"];

/// How the names of the objects end that send requests.
const CLIENTS: [&str; 4] = ["http", "api", "client", "axios"];

/// The method that a name starts or ends with: `post`, `httpPost`, `PostMapping`, `postJson`.
pub fn method_in(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix("Attribute").unwrap_or(name);
    METHODS.into_iter().find(|method| {
        let start = name.get(..method.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(method)) || ends_with(name, method)
    })
}

fn ends_with(name: &str, word: &str) -> bool {
    let end = name.get(name.len().saturating_sub(word.len())..);
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}

fn is_url(text: &str) -> bool {
    text.trim_start_matches(HOLE).starts_with('/') || text.starts_with("http")
}

/// `putAs("api/me")`. A single word counts only for a client, as `cache.get("songs")` is no request.
fn is_relative_url(text: &str, is_for_client: bool) -> bool {
    let path = text.split('?').next().unwrap_or_default();
    path.starts_with(char::is_alphabetic)
        && !path.contains(' ')
        && (is_for_client || path.contains('/'))
}
