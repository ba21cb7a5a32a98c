//! The syntax of Angular's templates.

use fgd_common::embedded::brackets::{parts_outside, split_outside, token_length};
use fgd_common::embedded::markup::{Attribute, Block, Braces, Scanner, Tag, Token};
use fgd_common::embedded::{LibraryFunction, leading_name};
use fgd_facts::{ExprId, Form, Span};
use fgd_syntax::Excerpt;

use crate::lower::components::Template;
use crate::syntax::Dialect;

const ELEMENT: LibraryFunction = LibraryFunction::new("@angular/core", "element");
const PIPE: LibraryFunction = LibraryFunction::new("@angular/core", "pipe");

/// What an open block is called among the open elements.
const BLOCK: &str = "@";
/// The names that Angular itself gives a template's code.
const IMPLICIT: &str = "$event $any $index $count $first $last $even $odd";

impl<'s> Template<'s> {
    pub(super) fn angular(&mut self, tokens: &[Token]) {
        self.dialect = Dialect::TypeScript;
        self.lowerer.is_typed = true;
        self.open.clear();
        for name in IMPLICIT.split(' ').chain(references(tokens, self.source)) {
            self.declare(name, ExprId::UNKNOWN);
        }
        for token in tokens {
            match token {
                Token::Open(tag) => self.angular_element(tag),
                Token::Close(name) => self.leave(self.text(*name)),
                Token::Code(code) => _ = self.piped(self.text(*code)),
                Token::Block(block) => self.angular_block(block),
                Token::BlockEnd => self.leave(BLOCK),
            }
        }
    }

    /// Binds a name until the current element or block closes.
    fn declare(&mut self, name: &'s str, value: ExprId) {
        if !name.trim().is_empty() {
            self.lowerer.markup_variable(name.trim(), value);
        }
    }

    fn angular_element(&mut self, tag: &Tag) {
        let element = self.text(tag.name);
        let is_component = element.contains('-') && !element.starts_with("ng-");
        if is_component {
            ELEMENT.call(&mut self.lowerer.builder, tag.name, element);
        }
        self.enter(element);
        self.open_scope();
        // The variables of `*ngFor` are seen by the attributes before it too.
        for &Attribute { name, value } in &tag.attributes {
            if let Some(variable) = self.text(name).strip_prefix("let-") {
                self.declare(variable, ExprId::UNKNOWN);
            } else if self.text(name).starts_with('*') {
                self.clauses(self.text(value));
            }
        }
        for &Attribute { name, value } in &tag.attributes {
            let name = self.text(name);
            if name.starts_with('(') {
                self.statements(self.text(value));
            } else if name.starts_with('[') {
                self.piped(self.text(value));
            } else {
                for code in Scanner::new(self.source, value, Braces::Double).embedded_code() {
                    self.piped(self.text(code));
                }
            }
            if is_component && name.starts_with(['(', '[']) {
                self.input_or_output(name.trim_matches(['(', ')', '[', ']']));
            }
        }
        if tag.is_complete {
            self.leave(element);
        }
    }

    /// `[cart]` and `(emptied)` are members of whichever component or directive has them.
    fn input_or_output(&mut self, name: &'s str) {
        if leading_name(name) == name && !name.is_empty() {
            let name = self.span_of(name);
            self.lowerer.builder.key(ExprId::UNKNOWN, name, Form::Key);
        }
    }

    fn angular_block(&mut self, block: &Block) {
        let parameters = self.text(block.parameters);
        if block.has_body {
            self.enter(BLOCK);
            self.open_scope();
        }
        match self.text(block.keyword) {
            "for" => {
                let head = parts_outside(parameters, ";").next().unwrap_or(parameters);
                self.loop_variable(head);
                self.clauses(&parameters[head.len()..]);
            }
            "let" => self.variables(parameters, true),
            "if" | "else" | "switch" | "case" => self.clauses(parameters),
            "defer" => {
                let triggers = parts_outside(parameters, ";");
                for (_, condition) in triggers.filter_map(|trigger| trigger.split_once("when ")) {
                    self.piped(condition);
                }
            }
            _ => {}
        }
    }

    /// `let item of items; trackBy: byId`, `user$ | async as user; else loading`, `ready; as state`
    fn clauses(&mut self, code: &'s str) {
        let mut subject = ExprId::UNKNOWN;
        for (index, clause) in parts_outside(code, ";").map(str::trim).enumerate() {
            let (keyword, rest) = clause.split_at(leading_name(clause).len());
            match keyword {
                "let" if rest.contains(" of ") => self.loop_variable(rest),
                "let" => self.variables(rest, false),
                "as" => self.declare(rest, subject),
                _ => {
                    // Each clause but the first starts with a key.
                    let code = match index {
                        0 => clause,
                        _ => rest.trim_start_matches(':'),
                    };
                    let (code, alias) = split_outside(code, &[" as "]).unwrap_or((code, ""));
                    let code = split_outside(code, &[" else ", " then "])
                        .map_or(code, |(before, _)| before);
                    subject = self.piped(code);
                    self.declare(alias, subject);
                }
            }
        }
    }

    /// `item of items`
    fn loop_variable(&mut self, code: &'s str) {
        if let Some((name, items)) = split_outside(code, &[" of "]) {
            let items = self.piped(items);
            let item = self.lowerer.element(items);
            self.declare(name, item);
        }
    }

    /// `total = price * count`. Where the values are no code, they are keys of a directive's
    /// context, as in `position = index, isLast = last`.
    fn variables(&mut self, code: &'s str, has_code: bool) {
        for variable in parts_outside(code, ",") {
            let (name, value) = variable.split_once('=').unwrap_or((variable, ""));
            let value = self.piped(if has_code { value } else { "" });
            self.declare(name.trim_start().trim_start_matches("let "), value);
        }
    }

    /// An expression that may go through pipes, which are no TypeScript. `(price | currency: code)`
    /// is parsed as `(price |0| code)`.
    fn piped(&mut self, code: &'s str) -> ExprId {
        if code.trim().is_empty() {
            return ExprId::UNKNOWN;
        }
        let mut excerpt = Excerpt::of(self.source, "(", Span::default(), "");
        // For the top and for each open bracket, whether a colon there starts a pipe's argument.
        let mut is_in_pipe = vec![false];
        let mut kept_from = 0;
        let mut offset = 0;
        while let Some(rest) = code
            .as_bytes()
            .get(offset..)
            .filter(|rest| !rest.is_empty())
        {
            let mut length = token_length(rest);
            let mut glue = "";
            match rest {
                [b'|', b'|', ..] => length = 2,
                [b'|', ..] => {
                    length += self.pipe(&code[offset + 1..]);
                    is_in_pipe.pop();
                    is_in_pipe.push(true);
                    glue = "|0";
                }
                [b':', ..] if is_in_pipe.last() == Some(&true) => glue = "|",
                [b',', ..] if is_in_pipe.pop().is_some() => is_in_pipe.push(false),
                [b'(' | b'[' | b'{', ..] => is_in_pipe.push(false),
                [b')' | b']' | b'}', ..] => _ = is_in_pipe.pop(),
                _ => {}
            }
            if !glue.is_empty() {
                excerpt.wrap("", self.span_of(&code[kept_from..offset]), glue);
                kept_from = offset + length;
            }
            offset += length;
        }
        excerpt.wrap("", self.span_of(&code[kept_from..]), ")");
        let tree = excerpt.parse(self.dialect.grammar());
        let value = tree.map_or(ExprId::UNKNOWN, |tree| self.value_of(&tree));
        if kept_from == 0 {
            value
        } else {
            ExprId::UNKNOWN
        }
    }

    /// Records the pipe whose name `text` starts with, and returns where that ends.
    fn pipe(&mut self, text: &'s str) -> usize {
        let unspaced = text.trim_start();
        let name = leading_name(unspaced);
        let site = self.span_of(name);
        if !name.is_empty() {
            PIPE.call(&mut self.lowerer.builder, site, name);
        }
        text.len() - unspaced.len() + name.len()
    }
}

/// The names of `#field`, which the whole template sees.
fn references<'s>(tokens: &[Token], source: &'s str) -> impl Iterator<Item = &'s str> {
    let attributes = tokens.iter().flat_map(|token| match token {
        Token::Open(tag) => &tag.attributes[..],
        _ => &[],
    });
    attributes.filter_map(|attribute| attribute.name.text(source).strip_prefix('#'))
}
