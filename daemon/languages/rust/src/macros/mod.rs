//! Makes the grammar see into macros.
//!
//! To tree-sitter the input of a macro is bare tokens. So it is given a copy of the source, of the
//! same length, in which each invocation is respelled as the plain syntax that its input resembles:
//!
//! | Written | Parsed |
//! |---|---|
//! | `assert!(a.b())` | `assert (a.b())` |
//! | `select! { a = b => c }` | `        { a = b ;  c }` |
//! | `cfg_net! { fn a() {} }` | `mod m    { fn a() {} }` |
//! | `macro_rules! m { ($t:ty) => { impl $t {} } }` | `mod m          { mod m      { impl _t {} } }` |

mod definitions;
mod matching;
mod rewrite;
mod shapes;

use fgd_common::InactiveCode;
use std::ops::Range;

use fgd_facts::{LowerError, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::definitions::Definition;
pub use self::matching::Bindings;
use crate::syntax::{GRAMMAR, Kind, Node, Tree};
use crate::tokens::Tokens;

/// What was respelled in one file. Both maps are keyed by the offset of the opening delimiter.
#[derive(Default)]
pub struct Macros<'s> {
    pub invocations: FxHashMap<u32, Invocation<'s>>,
    pub definitions: FxHashMap<u32, Definition>,
    /// The branches of `cfg_if!` that are not taken.
    pub inactive: InactiveCode,
}

pub struct Invocation<'s> {
    /// The tokens of the macro's path.
    pub path: Range<usize>,
    /// What it writes, when it declares items by a macro of the same file.
    pub expansion: Option<Expansion<'s>>,
}

impl Invocation<'_> {
    /// The token that opens its input.
    pub fn open(&self) -> usize {
        self.path.end + 1
    }
}

pub struct Expansion<'s> {
    /// The offset of the transcriber's opening delimiter.
    pub transcriber: u32,
    /// One for each time that the transcriber is written out.
    pub rounds: Vec<Bindings<'s>>,
    /// Where the transcriber first writes out the whole input.
    pub splice: Option<u32>,
    /// No later invocation uses this transcriber.
    pub is_last: bool,
}

pub struct Parsed<'s> {
    pub tree: Tree,
    pub macros: Macros<'s>,
    /// The first syntax error that is not of our own making.
    pub error: Option<u32>,
}

pub fn parse<'s>(tokens: &Tokens<'s>) -> Result<Parsed<'s>, LowerError> {
    let (parsed, suspects) = attempt(tokens, &FxHashSet::default())?;
    // A macro with a language of its own must not spoil the code around it.
    if parsed.error.is_some() && !suspects.is_empty() {
        Ok(attempt(tokens, &suspects)?.0)
    } else {
        Ok(parsed)
    }
}

/// Also returns the respelled groups that an error touches, by their opening token.
fn attempt<'s>(
    tokens: &Tokens<'s>,
    opaque: &FxHashSet<usize>,
) -> Result<(Parsed<'s>, FxHashSet<usize>), LowerError> {
    let (code, macros, mut respelled) = rewrite::rewrite(tokens, opaque);
    let tree = code.parse_blanked(&GRAMMAR)?;
    let mut errors = Vec::new();
    if let Some(first) = tree.first_error() {
        errors.push(Span::new(first, first));
        collect_errors(tree.root(), &mut errors);
        respelled.sort_unstable();
    }
    let mut error = None;
    let mut suspects = FxHashSet::default();
    let mut groups = respelled
        .iter()
        .map(|&open| (open, tokens.span_of(open..tokens.after(open))))
        .peekable();
    let mut around: Vec<(usize, Span)> = Vec::new();
    errors.sort_unstable();
    for span in errors {
        around.extend(std::iter::from_fn(|| {
            groups.next_if(|(_, group)| group.start <= span.end)
        }));
        around.retain(|(_, group)| group.end >= span.start);
        suspects.extend(around.last().map(|(open, _)| *open));
        if !around
            .iter()
            .any(|(_, group)| group.start <= span.start && span.end <= group.end)
        {
            suspects.extend(around.iter().map(|(open, _)| *open));
            error = error.or(Some(span.start));
        }
    }
    Ok((
        Parsed {
            tree,
            macros,
            error,
        },
        suspects,
    ))
}

fn collect_errors(node: Node<'_>, errors: &mut Vec<Span>) {
    if node.kind() == Kind::Error {
        errors.push(node.span());
    } else {
        node.children()
            .for_each(|child| collect_errors(child, errors));
    }
}
