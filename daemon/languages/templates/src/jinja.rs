//! Django's templates, Jinja and Twig, which have one syntax.

use fgd_common::embedded::{Delimiters, LibraryFunction, Region, regions};
use fgd_facts::{Builder, DeclId, DeclKind, Lexeme, Namespace, Rules, ScopeId, Unclaimed};

use crate::TemplateLanguage;
use crate::tokens::{Token, call_if_applied, lower_getters, lower_members, tokens};

pub static JINJA: TemplateLanguage = TemplateLanguage {
    extensions: &[
        ("jinja", "jinja"),
        ("jinja2", "jinja"),
        ("j2", "jinja"),
        ("djhtml", "jinja"),
    ],
    shared_extensions: &["html", "htm", "txt", "xml"],
    is_own,
    rules: &Rules::new("python"),
    lower: |builder| lower(builder, &PYTHON),
};

pub static TWIG: TemplateLanguage = TemplateLanguage {
    extensions: &[("twig", "twig")],
    shared_extensions: &[],
    is_own: |_| false,
    rules: &Rules::new("php"),
    lower: |builder| lower(builder, &PHP),
};

/// The framework's side of the syntax.
struct Host {
    template: LibraryFunction,
    filter: LibraryFunction,
    /// For a tag that is not built in.
    tag: LibraryFunction,
    /// By the name of each tag or function that takes the name of a route.
    routes: &'static [(&'static str, LibraryFunction)],
    /// `post.title` may run `getTitle()`.
    has_getters: bool,
}

const PYTHON: Host = Host {
    template: LibraryFunction::new("django.template.loader", "get_template"),
    filter: LibraryFunction::new("django.template", "apply_filter"),
    tag: LibraryFunction::new("django.template", "apply_tag"),
    routes: &[
        ("url", LibraryFunction::new("django.urls", "reverse")),
        ("url_for", LibraryFunction::new("flask", "url_for")),
    ],
    has_getters: false,
};

const GENERATE_URL: LibraryFunction =
    LibraryFunction::new("Symfony.Component.Routing", "generateUrl");
const PHP: Host = Host {
    template: LibraryFunction::new("Twig.Environment", "render"),
    filter: LibraryFunction::new("Twig.Environment", "getFilter"),
    tag: LibraryFunction::new("Twig.Environment", "getTokenParser"),
    routes: &[("path", GENERATE_URL), ("url", GENERATE_URL)],
    has_getters: true,
};

const TEMPLATE_TAGS: [&str; 5] = ["extends", "include", "import", "from", "embed"];
const KEYWORDS: &str = "and as autoescape block blocktrans blocktranslate call csrf_token cycle do \
     elif else elseif empty filter firstof for if in is load not now or plural set spaceless \
     static super trans translate with";

#[derive(Clone, Copy)]
enum Tag {
    Expression,
    Statement,
    Comment,
    Verbatim,
}

const TAGS: [Delimiters<Tag>; 6] = [
    (Tag::Comment, "{#", "#}"),
    (Tag::Comment, "{% comment ", "{% endcomment %}"),
    (Tag::Verbatim, "{% verbatim %}", "{% endverbatim %}"),
    (Tag::Verbatim, "{% raw %}", "{% endraw %}"),
    (Tag::Statement, "{%", "%}"),
    (Tag::Expression, "{{", "}}"),
];

/// Front matter is the sign of Liquid, and `{{` alone may be any language's.
fn is_own(file: Unclaimed<'_>) -> bool {
    if file.is_in_templates {
        file.text.contains("{%") || file.text.contains("{{")
    } else {
        let is_page = file.extension.starts_with("htm") && !file.text.starts_with("---");
        is_page && file.text.contains("{% ")
    }
}

struct Lowerer<'b, 's> {
    builder: &'b mut Builder<'s>,
    host: &'static Host,
    open_macros: Vec<DeclId>,
}

fn lower(builder: &mut Builder<'_>, host: &'static Host) {
    let source = builder.source();
    let mut lowerer = Lowerer {
        builder,
        host,
        open_macros: Vec::new(),
    };
    for tag in regions(source, &TAGS) {
        let tokens = || tokens(tag.content.text(source).trim_matches(['-', '+', '~']));
        match tag.kind {
            Tag::Expression => lowerer.expression(&tokens()),
            Tag::Statement => lowerer.statement(&tokens(), tag),
            Tag::Comment => lowerer.builder.lexeme(tag.whole, Lexeme::Comment),
            Tag::Verbatim => {}
        }
    }
}

impl<'s> Lowerer<'_, 's> {
    fn statement(&mut self, tokens: &[Token<'s>], tag: Region<Tag>) {
        let [Token::Name(keyword), rest @ ..] = tokens else {
            return;
        };
        match (*keyword, rest) {
            ("macro", [Token::Name(name), defaults @ ..]) => {
                self.begin_macro(name, tag);
                return self.expression(defaults);
            }
            ("endmacro", _) => {
                if let Some(ended) = self.open_macros.pop() {
                    self.builder.detail(ended).span.end = tag.whole.end;
                }
            }
            _ if keyword.starts_with("end") || is_keyword(keyword) => {}
            _ => {
                if !self.names_route_or_template(keyword, rest) {
                    self.call(self.host.tag, keyword, keyword);
                }
            }
        }
        self.expression(rest);
    }

    fn begin_macro(&mut self, name: &'s str, tag: Region<Tag>) {
        let name = self.builder.span_of(name);
        let function = self.builder.symbol(DeclKind::Function, name, tag.whole);
        self.builder.decl(function).scope = ScopeId::FILE;
        let parameters = self.builder.any_arguments();
        self.builder.set_params(function, &[parameters]);
        self.open_macros.push(function);
    }

    /// A bare name is a key of the context and no symbol, so it stays template text.
    fn expression(&mut self, tokens: &[Token<'s>]) {
        lower_members(self.builder, tokens);
        for (index, &token) in tokens.iter().enumerate() {
            let is_filter = tokens[..index].last() == Some(&Token::Mark('|'));
            match (token, &tokens[index + 1..]) {
                (Token::Name(name), _) if is_filter => self.call(self.host.filter, name, name),
                (Token::Name(name), following @ [Token::Mark('('), ..]) if !is_keyword(name) => {
                    self.function(name, following);
                }
                (Token::Member(name), _) if self.host.has_getters => {
                    lower_getters(self.builder, name);
                }
                _ => {}
            }
        }
    }

    /// `arguments` start with their parenthesis.
    fn function(&mut self, name: &'s str, arguments: &[Token<'s>]) {
        if !self.names_route_or_template(name, &arguments[1..]) {
            let name = self.builder.span_of(name);
            let function = self.builder.name(name, Namespace::TERM);
            call_if_applied(self.builder, function, arguments);
        }
    }

    /// Whether the tag or function `name` takes one of those. It is linked if that is written out.
    fn names_route_or_template(&mut self, name: &'s str, arguments: &[Token<'s>]) -> bool {
        let function = match self.host.routes.iter().find(|entry| entry.0 == name) {
            Some(&(_, function)) => function,
            None if TEMPLATE_TAGS.contains(&name) => self.host.template,
            None => return false,
        };
        // `"mail/" ~ kind` and `"mail/"|add:kind` are only the start of a name.
        let is_partial = matches!(arguments.get(1), Some(Token::Mark('~' | '+' | '|' | '%')));
        if let (Some(Token::Text(target)), false) = (arguments.first(), is_partial) {
            self.call(function, name, target);
        }
        true
    }

    fn call(&mut self, function: LibraryFunction, site: &'s str, argument: &str) {
        let site = self.builder.span_of(site);
        function.call(self.builder, site, argument);
    }
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}
