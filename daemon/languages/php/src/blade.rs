//! Finds the PHP in a Blade template.

use fgd_common::embedded::brackets::{bracketed, parts_outside};
use fgd_common::embedded::{Delimiters, LibraryFunction, leading_name, leading_string, regions};
use fgd_facts::{Builder, Lexeme, Span};
use fgd_syntax::Excerpt;

const VIEW: LibraryFunction = LibraryFunction::new("Illuminate\\Support\\Facades\\View", "make");

#[derive(Clone, Copy)]
enum Tag {
    Echo,
    Statements,
    Comment,
    /// Text that only looks like Blade.
    Verbatim,
}

const TAGS: [Delimiters<Tag>; 11] = [
    (Tag::Comment, "{{--", "--}}"),
    (Tag::Verbatim, "@{{", "}}"),
    (Tag::Verbatim, "@verbatim", "@endverbatim"),
    (Tag::Echo, "{{{", "}}}"),
    (Tag::Echo, "{{", "}}"),
    (Tag::Echo, "{!!", "!!}"),
    (Tag::Echo, "<?=", "?>"),
    (Tag::Statements, "<?php", "?>"),
    (Tag::Statements, "@php\n", "@endphp"),
    (Tag::Statements, "@php\r", "@endphp"),
    (Tag::Statements, "@php ", "@endphp"),
];

/// The directives beside `@if` that may have an `@else`.
const CONDITIONS: [&str; 14] = [
    "unless",
    "isset",
    "empty",
    "auth",
    "guest",
    "can",
    "cannot",
    "canany",
    "env",
    "production",
    "hasSection",
    "sectionMissing",
    "error",
    "session",
];

pub struct Blade<'s> {
    pub code: Excerpt<'s>,
    /// The variable and the class of each `@inject`.
    pub services: Vec<(&'s str, Span)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Condition,
    Else,
    Loop,
}

struct Scanner<'b, 's> {
    builder: &'b mut Builder<'s>,
    blade: Blade<'s>,
    open: Vec<Block>,
    /// In `<x-alert :type="$type">`, the value of an attribute with a colon is code.
    is_in_component: bool,
}

/// The template's code. Its comments, and the views that it names, go to `builder`.
pub fn scan<'s>(builder: &mut Builder<'s>) -> Blade<'s> {
    let source = builder.source();
    let mut scanner = Scanner {
        builder,
        blade: Blade {
            code: Excerpt::new(source),
            services: Vec::new(),
        },
        open: Vec::new(),
        is_in_component: false,
    };
    scanner.blade.code.glue("<?php ");
    let mut text_start = 0;
    for tag in regions(source, &TAGS) {
        scanner.text(Span::new(text_start, tag.whole.start));
        text_start = tag.whole.end;
        match tag.kind {
            Tag::Echo => scanner.blade.code.wrap("echo ", tag.content, "\n;"),
            // The last statement is there for a `@var` comment to stand before.
            Tag::Statements => scanner.blade.code.wrap("", tag.content, "\n;0;"),
            Tag::Comment => scanner.builder.lexeme(tag.whole, Lexeme::Comment),
            Tag::Verbatim => {}
        }
    }
    scanner.text(Span::new(text_start, source.len() as u32));
    scanner.blade.code.glue(&"}".repeat(scanner.open.len()));
    scanner.blade
}

impl<'s> Scanner<'_, 's> {
    /// Reads the directives and components between two tags.
    fn text(&mut self, text: Span) -> Option<()> {
        let mut rest = self.builder.text(text);
        loop {
            let (before, marked) = rest.split_at(rest.find(['@', '<', ':'])?);
            let previous = before.chars().next_back().unwrap_or(' ');
            let (mark, after) = marked.split_at(1);
            rest = match mark {
                "@" if after.starts_with('@') => &after[1..],
                "@" if !previous.is_alphanumeric() => self.directive(after)?,
                "<" => self.tag(after),
                ":" if self.is_in_component && before.ends_with(char::is_whitespace) => {
                    self.bound_attribute(after)
                }
                _ => after,
            };
        }
    }

    /// `<x-forms.input>` is the view `components.forms.input`. Returns the text after the name.
    fn tag(&mut self, text: &'s str) -> &'s str {
        self.is_in_component = text.starts_with("x-");
        let ends_name = |next: char| next.is_whitespace() || "/><".contains(next);
        let (name, rest) = text.split_at(text.find(ends_name).unwrap_or(text.len()));
        match name.strip_prefix("x-") {
            Some(component) if !component.starts_with("slot") => {
                let site = self.builder.span_of(name);
                VIEW.call(self.builder, site, &format!("components.{component}"));
                rest
            }
            _ => text,
        }
    }

    /// Returns the text after the attribute.
    fn bound_attribute(&mut self, text: &'s str) -> &'s str {
        let in_name = |next: char| next.is_alphanumeric() || "-_.".contains(next);
        let value = text.trim_start_matches(in_name).strip_prefix("=\"");
        let Some((code, rest)) = value.and_then(|value| value.split_once('"')) else {
            return text;
        };
        self.wrap("echo ", code, ";");
        rest
    }

    /// Returns the text after the directive, or `None` if its parentheses are never closed.
    fn directive(&mut self, text: &'s str) -> Option<&'s str> {
        let name = leading_name(text);
        let mut rest = &text[name.len()..];
        let mut arguments = "";
        let spaced = rest.trim_start_matches([' ', '\t']);
        if spaced.starts_with('(') && !name.is_empty() {
            arguments = bracketed(spaced)?;
            rest = &spaced[arguments.len() + 2..];
        }
        if !self.control(name, arguments) {
            self.plain_directive(name, arguments);
        }
        Some(rest)
    }

    /// False if the directive opens, continues or closes no block.
    fn control(&mut self, name: &str, arguments: &'s str) -> bool {
        let innermost = self.open.last().copied();
        let ended = name.strip_prefix("end").unwrap_or("");
        match name {
            "if" if !arguments.is_empty() => self.begin(Block::Condition, "if(", arguments, "){"),
            "foreach" | "forelse" if !arguments.is_empty() => {
                self.begin(Block::Loop, "foreach(", arguments, "){");
            }
            // This is the other half of a `@forelse`.
            "empty" if arguments.is_empty() => {}
            _ if CONDITIONS.contains(&name) => {
                self.begin(Block::Condition, "if([", arguments, "]){");
            }
            "elseif" if innermost == Some(Block::Condition) => {
                self.wrap("}elseif(", arguments, "){");
            }
            "else" if innermost == Some(Block::Condition) => {
                self.open.pop();
                self.begin(Block::Else, "}else{", "", "");
            }
            "endforeach" | "endforelse" => self.end(&[Block::Loop]),
            _ if ended == "if" || CONDITIONS.contains(&ended) => {
                self.end(&[Block::Condition, Block::Else]);
            }
            _ => return false,
        }
        true
    }

    fn plain_directive(&mut self, name: &'s str, arguments: &'s str) {
        let string = |index| leading_string(parts_outside(arguments, ",").nth(index)?);
        let view = match name {
            "extends" | "include" | "includeIf" | "component" | "each" => string(0),
            "includeWhen" | "includeUnless" => string(1),
            _ => None,
        };
        if let Some(view) = view {
            let site = self.builder.span_of(name);
            VIEW.call(self.builder, site, view);
        }
        match (name, string(0), string(1)) {
            ("inject", Some(variable), Some(class)) => {
                let class = self.builder.span_of(class);
                self.blade.services.push((variable, class));
            }
            ("use", Some(class), None) => self.wrap("use ", class, ";"),
            ("for", ..) => self.wrap("for(", arguments, ");"),
            // `@media (min-width: 600px)` is no directive.
            _ if arguments.contains(['$', '\'', '"']) || arguments.contains("::") => {
                self.wrap("(0)(", arguments, ");");
            }
            _ => {}
        }
    }

    fn begin(&mut self, block: Block, before: &str, code: &'s str, after: &str) {
        self.open.push(block);
        self.wrap(before, code, after);
    }

    fn end(&mut self, blocks: &[Block]) {
        if self.open.pop_if(|open| blocks.contains(open)).is_some() {
            self.blade.code.glue("}");
        }
    }

    fn wrap(&mut self, before: &str, code: &'s str, after: &str) {
        let code = self.builder.span_of(code);
        self.blade.code.wrap(before, code, after);
    }
}
