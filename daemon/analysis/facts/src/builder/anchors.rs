//! Keeps the places that only a framework gives a meaning: parameters that it fills in, strings
//! that name code, and the functions that are passed to it.

use rustc_hash::FxHashSet;

use super::Builder;
use crate::{
    Access, DeclId, Expr, ExprId, Flags, Form, Namespace, ScopeId, Span, Sym, Use, UseKind,
};

/// How the names of calls end that take a path and its handler.
const ROUTE_VERBS: [&str; 11] = [
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "head",
    "options",
    "all",
    "any",
    "handle",
    "handlefunc",
];

/// The functions that take a holder, and then the name of its member in a string.
const MEMBER_TAKERS: [&str; 3] = ["object", "spy", "spyOn"];

impl Builder<'_> {
    /// `"shop.mail.send"` may name code. The anchor stands at its last part.
    pub(super) fn anchor_string(&mut self, expr: ExprId, text: &str) {
        let is_separator = |letter| matches!(letter, '.' | ':' | '@' | '#');
        let is_word = |text: &str| text.starts_with(|it: char| it.is_alphabetic() || it == '_');
        if !is_word(text) || text.contains([' ', '/']) {
            return;
        }
        match text.rsplit_once(is_separator) {
            Some((_, name)) if is_word(name) => {
                self.anchor(expr, self.span_of(name), Form::InString)
            }
            Some(_) => {}
            None => self.words.push((expr, self.span_of(text))),
        }
    }

    /// Most words in quotes are data, so only these get an anchor:
    ///
    /// ```text
    /// patch.object(mail, "send")    [Pages::class, 'show']    #[serde(default = "port")]
    /// ```
    pub(super) fn anchor_words(&mut self) {
        if self.words.is_empty() {
            return;
        }
        let facts = &self.facts;
        let mut names = FxHashSet::default();
        for expr in (0..facts.exprs.len() as u32).map(ExprId) {
            match (facts[expr], facts.items(expr)) {
                (Expr::Call { .. }, _) if MEMBER_TAKERS.contains(&facts.callee_name(expr)) => {
                    names.extend(facts.positional(expr).nth(1));
                }
                (Expr::Collection { .. }, &[holder, member]) if facts.string(holder).is_none() => {
                    names.insert(member);
                }
                _ => {}
            }
        }
        for annotation in &facts.annotations {
            names.extend(facts.entries(annotation.expr).map(|(_, value)| value));
        }
        for (word, span) in std::mem::take(&mut self.words) {
            if names.contains(&word) {
                self.anchor(word, span, Form::InString);
            }
        }
    }

    /// The parameters of tests and of decorated functions.
    pub(super) fn anchor_parameters(&mut self) {
        for function in (0..self.facts.decls.len() as u32).map(DeclId) {
            let decl = &self.facts[function];
            let is_decorated = self.facts.annotations_of(function).next().is_some();
            if !is_decorated && !decl.flags.contains(Flags::TEST) {
                continue;
            }
            for param in self.facts.list(decl.params).to_vec() {
                if let Expr::Decl(id) = self.facts[param] {
                    self.anchor(param, self.name_spans[id.index()], Form::Plain);
                }
            }
        }
    }

    fn anchor(&mut self, expr: ExprId, span: Span, form: Form) {
        if span.is_empty() {
            return;
        }
        let name = self.sym(self.text(span));
        self.facts.anchors.push(Use {
            kind: UseKind::Read,
            access: Access::Read,
            form,
            name,
            expr,
            owner: DeclId::MODULE,
            offset: span.start,
            length: u8::try_from(span.end - span.start).unwrap_or(u8::MAX),
            line: 0,
        });
    }

    /// The call whose name stands at `name` is given a block that is no function.
    pub fn block_of_call(&mut self, name: impl Into<Span>, block: impl Into<Span>) {
        self.facts.blocks.push((name.into().start, block.into()));
    }

    /// Notes where each nameless function stands that is the last argument of a call. The one in
    /// `app.get("/cart", (request) => …)` becomes the symbol `get /cart`, so that calls in it have
    /// a caller.
    pub(super) fn settle_callbacks(&mut self) {
        for index in 0..self.facts.uses.len() {
            let site = self.facts.uses[index];
            let Some(callback) = self.callback_of(site.expr) else {
                continue;
            };
            let body = self.scope_spans[self.facts[callback].body.index()];
            let Some(name) = self.route_name(&site) else {
                self.facts.blocks.push((site.offset, body));
                continue;
            };
            let name = self.sym(&name);
            let function = self.decl(callback);
            function.name = name;
            function.namespace = Namespace::empty();
            self.expose(callback, Span::new(body.start, body.start), body);
            self.detail(callback).header = Span::new(body.start, body.start);
        }
        self.facts.blocks.sort_unstable();
    }

    fn callback_of(&self, call: ExprId) -> Option<DeclId> {
        let last = match self.facts[*self.facts.list(self.facts[call].list()).last()?] {
            Expr::Named { value, .. } => self.facts[value],
            last => last,
        };
        let Expr::Decl(function) = last else {
            return None;
        };
        let decl = &self.facts[function];
        let is_nameless = decl.name == Sym::default() && !decl.is_symbol();
        (is_nameless && decl.kind.is_function() && decl.body != ScopeId::FILE).then_some(function)
    }

    fn route_name(&self, call: &Use) -> Option<String> {
        let path = self
            .facts
            .string(self.facts.positional(call.expr).next()?)?;
        let verb = self.facts.text(call.name);
        // `cache.get("version", load)` is no route, but these need no slash to be one:
        // `GET("version", …)`, `MapGet("version", …)` and `Route::get('version', …)`.
        let receiver = self.facts.receiver(call.expr).unwrap_or_default();
        let is_path = path.starts_with('/')
            || path.contains(" /")
            || verb == verb.to_uppercase()
            || verb.starts_with("Map")
            || self.facts.last_name(receiver) == "Route";
        let is_verb = |known: &&str| verb.to_ascii_lowercase().ends_with(known);
        (is_path && ROUTE_VERBS.iter().any(is_verb)).then(|| format!("{verb} {path}"))
    }
}
