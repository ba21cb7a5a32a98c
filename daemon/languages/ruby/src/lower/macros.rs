//! The calls that declare something: `require`, `include`, `attr_reader` and their like.

use fgd_facts::{DeclKind, Flags, Meaning, ScopeKind, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers a call with no receiver if it is one of these.
    pub(super) fn declares(&mut self, method: &str, call: Node<'_>) -> bool {
        let arguments = call.field(Field::Arguments).into_iter().flat_map(Node::children);
        let in_type = self.b.facts()[self.b.scope()].kind == ScopeKind::Members;
        match method {
            "require" | "require_relative" | "autoload" => return self.require(method, arguments.last()),
            "include" | "prepend" | "extend" if in_type => arguments.for_each(|module| self.mix_in(module)),
            "attr_reader" | "attr_writer" | "attr_accessor" if in_type => {
                arguments
                    .filter(|name| name.kind() == Kind::Symbol)
                    .for_each(|name| self.attribute(method, name, call));
            }
            "alias_method" if in_type => self.alias_method(arguments),
            "it" | "test" | "specify" | "scenario" => return self.example(call),
            "let" | "let!" | "subject" if self.in_examples => return self.memoised_helper(call),
            _ => return false,
        }
        true
    }

    fn require(&mut self, method: &str, feature: Option<Node<'_>>) -> bool {
        let Some(text) = feature.and_then(plain_text) else { return false };
        let prefix = if method == "require_relative" { "./" } else { "" };
        let file = self.b.import(&format!("{prefix}{}", self.b.text(text)));
        self.b.record(file, text, UseKind::Import);
        true
    }

    /// The module that is mixed in last is searched first.
    fn mix_in(&mut self, module: Node<'_>) {
        if let Some(owner) = self.b.enclosing_type().filter(|_| module.kind() != Kind::Itself) {
            let module = self.visit(module);
            self.b.add_bases_first(owner, &[module]);
        }
    }

    fn attribute(&mut self, method: &str, symbol: Node<'_>, call: Node<'_>) {
        let span = symbol_name(symbol);
        let name = self.b.text(span);
        for (suffix, left_out_by) in [("", "attr_writer"), ("=", "attr_reader")] {
            if method != left_out_by {
                let decl = self.b.binding(DeclKind::Method, &format!("{name}{suffix}"));
                self.b.expose(decl, span, call.span());
                let this = self.b.this();
                self.b.decl(decl).value = self.b.quiet_member(this, &format!("@{name}"), Meaning::VALUE);
                self.b.decl(decl).meaning = Meaning::CALL;
                self.b.decl(decl).flags.set(Flags::STATIC, self.frame.defines_static);
                let params = Vec::from_iter((suffix == "=").then(|| self.b.binding(DeclKind::Parameter, "")));
                self.b.set_params(decl, &params);
            }
        }
    }

    /// `alias new old` and `alias_method :new, :old`.
    pub(super) fn alias_method<'t>(&mut self, mut names: impl Iterator<Item = Node<'t>>) {
        let mut next =
            || names.next().map(|name| if name.kind() == Kind::Symbol { symbol_name(name) } else { name.span() });
        if let (Some(new), Some(old)) = (next(), next()) {
            let this = self.b.this();
            let target = self.b.member(this, old, Meaning::CALL);
            let alias = self.b.alias(self.b.text(new), target, Flags::empty());
            self.b.decl(alias).meaning = Meaning::CALL;
        }
    }
}

/// The content of a string with nothing interpolated.
pub(super) fn plain_text(node: Node<'_>) -> Option<Span> {
    let content =
        node.child(Kind::StringContent).filter(|_| node.kind() == Kind::String && node.children().count() == 1);
    content.map(Node::span)
}

/// A symbol without its colon.
pub(super) fn symbol_name(symbol: Node<'_>) -> Span {
    Span::new(symbol.start() + 1, symbol.end())
}
