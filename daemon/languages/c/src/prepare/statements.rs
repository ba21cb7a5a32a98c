//! Follows the nesting of a file's tokens, and repairs the macros that stand for whole statements
//! or declarations.

use fgd_facts::Span;

use super::Draft;
use super::namespaces::Opening;
use crate::tokens::{Shape, Token};
use crate::words::{self, Word};

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Braces<'s> {
    /// A file, a namespace or an `extern "C"` block.
    Declarations,
    /// The members of the type with this name.
    Members(&'s str),
    Code,
    Initialiser,
    Enumerators,
}

pub(super) struct Repairer<'s, 'c> {
    source: &'s str,
    tokens: &'c [Token],
    pub is_cpp: bool,
    pub copy: &'c mut Draft<'s>,
    /// For each `(`, the index of its `)`.
    closers: Vec<u32>,
    /// Each open `{`, with how many parentheses were open at it.
    braces: Vec<(Braces<'s>, usize)>,
    /// The indexes of the open parentheses.
    pub parens: Vec<usize>,
    /// What the next `{` opens, if the current declaration has said.
    pub upcoming: Option<Braces<'s>>,
    /// How many parentheses were open at the `=` whose value is being read.
    pub initialiser: Option<usize>,
    /// Whether the previous token closed the body of a type.
    pub follows_type: bool,
    /// Whether a statement may start at the words being read, and whether one may start after them.
    pub starts_statement: bool,
    pub ends_statement: bool,
    /// The index of the `(` that was closed last.
    pub last_closed: usize,
    pub opened_by_macros: Vec<Opening>,
}

pub(super) fn repair<'s>(source: &'s str, tokens: &[Token], is_cpp: bool, copy: &mut Draft<'s>) {
    let mut repairer = Repairer {
        source,
        tokens,
        is_cpp,
        copy,
        closers: closers(tokens),
        braces: Vec::new(),
        parens: Vec::new(),
        upcoming: None,
        initialiser: None,
        follows_type: false,
        starts_statement: true,
        ends_statement: false,
        last_closed: 0,
        opened_by_macros: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        if let Shape::Mark(mark) = tokens[at].shape {
            repairer.odd_mark(at, mark);
            repairer.starts_statement = repairer.punctuation(at, mark);
            at += 1;
        } else if let Some(next) = repairer
            .starts_statement
            .then(|| repairer.statement_macro(at))
            .flatten()
        {
            at = next;
        } else {
            repairer.ends_statement = matches!(repairer.text(at), "else" | "do");
            at = match tokens[at].shape {
                Shape::Word => repairer.declaration(at).max(at + 1),
                Shape::Text => repairer.joined_strings(at),
                _ => at + 1,
            };
            repairer.starts_statement = repairer.ends_statement;
            repairer.follows_type = false;
        }
    }
}

fn closers(tokens: &[Token]) -> Vec<u32> {
    let (mut closers, mut open) = (vec![0; tokens.len()], Vec::new());
    for (index, token) in (0..).zip(tokens) {
        match token.shape {
            Shape::Mark(b'(') => open.push(index as usize),
            Shape::Mark(b')') => open
                .pop()
                .into_iter()
                .for_each(|opener| closers[opener] = index),
            _ => {}
        }
    }
    closers
}

impl<'s> Repairer<'s, '_> {
    pub fn shape(&self, at: usize) -> Shape {
        self.tokens.get(at).map_or(Shape::End, |token| token.shape)
    }

    pub fn is(&self, at: usize, mark: u8) -> bool {
        self.shape(at) == Shape::Mark(mark)
    }

    pub fn text(&self, at: usize) -> &'s str {
        self.tokens
            .get(at)
            .map_or("", |token| token.span.text(self.source))
    }

    pub fn word(&self, at: usize) -> Option<Word> {
        (self.shape(at) == Shape::Word).then(|| words::classify(self.text(at), self.is_cpp))
    }

    /// The span of the tokens from `first` up to, not including, `end`.
    pub fn span(&self, first: usize, end: usize) -> Span {
        Span::new(self.tokens[first].span.start, self.tokens[end - 1].span.end)
    }

    /// The index after the parentheses that open at `at`, if any do.
    pub fn after_parens(&self, at: usize) -> Option<usize> {
        self.closers
            .get(at)
            .filter(|&&closer| closer != 0)
            .map(|&closer| closer as usize + 1)
    }

    pub fn inside(&self) -> Braces<'s> {
        self.braces
            .last()
            .map_or(Braces::Declarations, |braces| braces.0)
    }

    pub fn depth(&self) -> usize {
        self.braces.len()
    }

    /// Whether a parenthesis has opened since the innermost brace.
    pub fn is_in_parens(&self) -> bool {
        self.parens.len() > self.braces.last().map_or(0, |braces| braces.1)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.starts_line)
    }

    /// Keeps track of the nesting, and says whether a statement may start after this mark.
    fn punctuation(&mut self, at: usize, mark: u8) -> bool {
        let (depth, in_code) = (self.parens.len(), self.inside() == Braces::Code);
        let outer_depth = self.braces.last().map_or(0, |braces| braces.1);
        self.follows_type = false;
        match mark {
            b'(' => {
                self.parens.push(at);
                self.upcoming = None;
            }
            b')' if depth > outer_depth => {
                self.last_closed = self.parens.pop().unwrap_or(0);
                self.initialiser.take_if(|opened| *opened >= depth);
                return in_code && depth == outer_depth + 1;
            }
            b'=' => {
                self.initialiser.get_or_insert(depth);
                self.upcoming = None;
            }
            b',' | b'>' => _ = self.initialiser.take_if(|opened| *opened == depth),
            b'{' => {
                let is_code = self.is(at.wrapping_sub(1), b')')
                    || self.is(at.wrapping_sub(1), b']')
                    || self.is(at.wrapping_sub(1), b'(');
                let is_list = !is_code
                    && (self.is(at.wrapping_sub(1), b'=') || self.inside() == Braces::Initialiser);
                let opened = self.upcoming.take().unwrap_or(if is_list {
                    Braces::Initialiser
                } else {
                    Braces::Code
                });
                self.braces.push((opened, depth));
                self.initialiser = None;
                return true;
            }
            b'}' => {
                self.parens.truncate(outer_depth);
                self.follows_type = matches!(
                    self.braces.pop(),
                    Some((
                        Braces::Members(_) | Braces::Initialiser | Braces::Enumerators,
                        _
                    ))
                );
                self.initialiser = None;
                return !self.follows_type;
            }
            b';' => (self.upcoming, self.initialiser) = (None, None),
            _ => {}
        }
        depth == outer_depth
            && (mark == b';' || (mark == b':' && (in_code || self.is_access(at.wrapping_sub(1)))))
    }

    fn is_access(&self, at: usize) -> bool {
        matches!(self.text(at), "public" | "protected" | "private")
    }

    /// Repairs a macro that starts a statement, and returns where the next statement starts.
    fn statement_macro(&mut self, at: usize) -> Option<usize> {
        match self.inside() {
            Braces::Code => self.macro_in_code(at),
            Braces::Members(_) => self.section_label(at).or_else(|| self.declaring_macro(at)),
            Braces::Declarations => self
                .module_syntax(at)
                .or_else(|| self.namespace_macro(at))
                .or_else(|| self.declaring_macro(at)),
            Braces::Initialiser | Braces::Enumerators => None,
        }
    }

    /// The grammar lacks C++ modules, so `export module shop;`, `import std;` and the `export` before
    /// a declaration are blanked.
    fn module_syntax(&mut self, at: usize) -> Option<usize> {
        let names_module = self.shape(at + 1) == Shape::Word && !self.is(at + 2, b'(')
            || matches!(
                self.shape(at + 1),
                Shape::Text | Shape::Mark(b';' | b':' | b'<')
            );
        let end = match self.text(at) {
            _ if !self.is_cpp => return None,
            "export" if !self.is(at + 1, b'{') => at + 1,
            "module" | "import" if names_module => self.after_statement(at),
            _ => return None,
        };
        self.copy.blank(self.span(at, end));
        Some(end)
    }

    /// A macro that heads a loop, or lacks its semicolon, is given one.
    fn macro_in_code(&mut self, at: usize) -> Option<usize> {
        // `static DEFINE_LOCK(name);`
        if self
            .after_parens(at + 2)
            .is_some_and(|after| self.is(after, b';'))
            && self.text(at) == "static"
            && self.word(at + 1) == Some(Word::MacroLike)
        {
            self.copy.blank(self.span(at, at + 1));
            return Some(at + 1);
        }
        if self.is_cpp
            && self.is(at + 1, b'<')
            && self.text(at) == "static_cast"
            && self.text(at + 2) == "void"
        {
            // As a statement it would be read as a declaration.
            self.copy
                .blank(self.span(at, at + 3 + usize::from(self.is(at + 3, b'>'))));
            return Some(at + 3);
        }
        let after = self.after_parens(at + 1).filter(|&after| {
            self.is(after, b'{') || self.is(after, b'}') || self.shape(after) == Shape::Word
        })?;
        if self.is_cpp && self.range_loop(at, after) {
            return None;
        }
        let is_statement =
            self.word(at)?.is_name() && !matches!(self.text(after), "and" | "or" | "xor");
        // `{ f(x) }` may be a list, but on a line of its own it is a statement.
        let is_first = self.is(at.wrapping_sub(1), b'{');
        let is_body =
            is_first && self.is(at.wrapping_sub(2), b')') && self.word(at) == Some(Word::MacroLike);
        if is_statement
            && (is_body || !self.is(after, b'}') || (self.starts_line(after) && !is_first))
        {
            let end = self.tokens[after - 1].span.end;
            let gap = Span::new(end, end + 1);
            if gap
                .text(self.copy.code.text())
                .starts_with(char::is_whitespace)
            {
                self.copy.replace(gap, ";");
            }
        }
        None
    }

    /// Writes `FOREACH (Item& item, items)`, which ends before `end`, as the loop that it stands
    /// for.
    fn range_loop(&mut self, at: usize, end: usize) -> bool {
        if !["foreach", "FOREACH"]
            .iter()
            .any(|word| self.text(at).ends_with(word))
        {
            return false;
        }
        let comma = (at + 4..end)
            .take_while(|&inner| !self.is(inner, b'('))
            .filter(|&inner| self.is(inner, b','));
        let Some(comma) = comma.last().filter(|_| !self.is(at + 3, b',')) else {
            return false;
        };
        self.copy.hide(self.span(at, at + 1), "for");
        self.copy.replace(self.span(comma, comma + 1), ":");
        true
    }

    /// `signals:` and `public slots:` are access specifiers made by macros.
    fn section_label(&mut self, at: usize) -> Option<usize> {
        let label = at + usize::from(self.is_access(at));
        (self.is_cpp
            && self.word(label)?.is_name()
            && self.is(label + 1, b':')
            && self.shape(label + 2) != Shape::Number)
            .then(|| {
                self.copy.blank(self.span(at, label + 2));
                label + 2
            })
    }

    /// A macro that makes a whole declaration, or the head of a function.
    fn declaring_macro(&mut self, start: usize) -> Option<usize> {
        let at = (start..)
            .find(|&at| !matches!(self.text(at), "static" | "extern" | "const" | "inline"))?;
        // An explicit instantiation declares nothing new.
        if self.is_cpp && self.text(at) == "template" && !self.is(at + 1, b'<') {
            let end = self.after_statement(at);
            self.copy.blank(self.span(start, end));
            return Some(end);
        }
        let word = self.word(at).filter(|word| word.is_name())?;
        let is_bare_head = !self.is_cpp && word == Word::MacroLike && self.is(at + 1, b'{');
        let after = if is_bare_head {
            at + 1
        } else {
            self.after_parens(at + 1)?
        };
        if word == Word::MacroLike && self.wraps_a_function(at + 2, after - 1) {
            self.copy.hide(self.span(at, at + 1), "");
            self.copy.blank(self.span(at + 1, at + 2));
            self.copy.blank(self.span(after - 1, after));
            return Some(at + 2);
        }
        // What has no type before its name is a macro, a constructor or `type (*pointer)(…)`.
        let in_class = matches!(self.inside(), Braces::Members(name) if self.is_cpp && (word == Word::Plain || name == self.text(at)));
        if in_class || self.is(at + 2, b'*') {
            return None;
        }
        let end = match self.shape(after) {
            Shape::Mark(b'{') if word == Word::MacroLike => {
                let head = self.span(at, after);
                self.copy.replace(head, "T f()");
                self.copy.notes.heads.push(head);
                return Some(after);
            }
            Shape::Mark(b';') => after + 1,
            Shape::Mark(b'}') | Shape::End => after,
            Shape::Mark(b'=') | Shape::Arrow => self.after_statement(after),
            Shape::Word
                if self.starts_line(after)
                    && (word == Word::Plain || !self.names_a_function(after)) =>
            {
                after
            }
            _ => return None,
        };
        self.copy.blank(self.span(start, end));
        self.copy.notes.hidden.push(self.span(at, end));
        Some(end)
    }

    fn after_statement(&self, at: usize) -> usize {
        (at..self.tokens.len())
            .find(|&end| self.is(end, b';'))
            .map_or(self.tokens.len(), |end| end + 1)
    }

    /// Whether the tokens `first..end` are `type name(…)`, as in `EXPORT(void open(int))`.
    fn wraps_a_function(&self, first: usize, end: usize) -> bool {
        let head = (first..end)
            .take_while(|&at| self.shape(at) == Shape::Word || self.is(at, b'*'))
            .count();
        head >= 2
            && self.word(first + head - 1) == Some(Word::Plain)
            && self.after_parens(first + head) == Some(end)
    }

    /// Whether the token is the name in `RETURNS(int)`, a new line, `name(…)`.
    fn names_a_function(&self, at: usize) -> bool {
        self.word(at) == Some(Word::Plain)
            && self.is(at + 1, b'(')
            && self.inside() != Braces::Members(self.text(at))
    }
}
