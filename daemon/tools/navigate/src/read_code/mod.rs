//! `read_code`: lines of files, the bodies of symbols, outlines, or folders.

mod folder;
mod outline;
mod target;
mod text;

use fgd_toolkit::catalogue::ReadCode;
use fgd_toolkit::{
    Allowance, Answer, Context, Document, MAX_SOURCE_BYTES, Reply, ToolError, Window, fair_shares,
};
use serde::Serialize;

use self::folder::Folder;
use self::outline::Outline;
use self::target::{LineRange, Target, find_target, split_range};
use self::text::{Body, Lines};

const MOST_TARGETS: usize = 30;
/// Kept free for the heading of each further target.
const HEADING_BYTES: usize = 400;
/// The default budget for the outlines of a folder.
const FOLDER_BYTES: usize = 16_000;

pub fn run(arguments: ReadCode, context: &Context<'_>) -> Result<Reply, ToolError> {
    let written = arguments.target.iter().chain(&arguments.targets);
    let written = Vec::from_iter(written.map(|target| target.trim()));
    if written.len() > MOST_TARGETS {
        return Err(ToolError::invalid(format!(
            "One call reads at most {MOST_TARGETS} targets, not {}.",
            written.len()
        )));
    }
    let reader = Reader {
        arguments: &arguments,
        context,
    };
    let window = Window::new(arguments.offset, arguments.limit);
    let room = MAX_SOURCE_BYTES - HEADING_BYTES * written.len().saturating_sub(1);
    let budget = arguments.source_bytes.filter(|&bytes| bytes > 0);
    let budget = budget.unwrap_or(room).min(room);
    match written.as_slice() {
        [] => Err(ToolError::invalid(
            "read_code needs `target`, a file or a symbol, or several as `targets`.",
        )),
        [only] => match reader.read(only, budget, window)? {
            Reading::Outline(_) | Reading::Folder(_) => {
                let page = |window| reader.read_or_miss(only, budget, window);
                Ok(Reply::page(window, context, page))
            }
            reading => Ok(Reply::new(&reading, context)),
        },
        several => {
            let page = |window| reader.read_all(several, budget, window);
            Ok(Reply::page(window, context, page))
        }
    }
}

struct Reader<'c> {
    arguments: &'c ReadCode,
    context: &'c Context<'c>,
}

impl<'c> Reader<'c> {
    fn read(&self, written: &str, bytes: usize, window: Window) -> Result<Reading<'c>, ToolError> {
        let Reader { arguments, context } = *self;
        let given_range = LineRange {
            start: arguments.start_line.unwrap_or(1),
            end: arguments.end_line,
        };
        let (name, range) = split_range(written, context).unwrap_or((written, given_range));
        Ok(match find_target(name, context)? {
            Target::File(file) if arguments.structure => {
                let module = context.graph().file(&file).map(|file| file.module());
                Reading::Outline(Outline::of(&file, module, window, context))
            }
            Target::Symbols(symbols) if arguments.structure => {
                let file = symbols[0].file.path();
                Reading::Outline(Outline::of(file, Some(symbols[0]), window, context))
            }
            Target::Folder(folder) if arguments.structure => {
                let bytes = bytes.min(arguments.source_bytes.unwrap_or(FOLDER_BYTES));
                Reading::Folder(Folder::outlined(folder, window, bytes, context))
            }
            Target::Folder(folder) => Reading::Folder(Folder::listing(folder, window, context)),
            Target::File(file) => Reading::Lines(Lines::of(&file, range, bytes, context)?),
            Target::Symbols(symbols) => {
                let allowance = Allowance {
                    lines: arguments.max_lines.max(1),
                    bytes,
                    format: context.settings.format,
                };
                Reading::Body(Body::of(&symbols, allowance, context)?)
            }
        })
    }

    /// One target that is wrong costs none of the others.
    fn read_or_miss(&self, written: &str, bytes: usize, window: Window) -> Reading<'c> {
        let miss = |error: ToolError| Reading::Miss {
            found: false,
            target: written.to_owned(),
            error: error.message,
        };
        self.read(written, bytes, window).unwrap_or_else(miss)
    }

    fn read_all(&self, written: &[&str], budget: usize, window: Window) -> Readings<'c> {
        let read = |target: &&str| self.read_or_miss(target, budget, window);
        let mut results = Vec::from_iter(written.iter().map(read));
        let sizes = Vec::from_iter(results.iter().map(Reading::source_size));
        for (index, share) in fair_shares(&sizes, budget).into_iter().enumerate() {
            if share < sizes[index] {
                results[index] = self.read_or_miss(written[index], share, window);
            }
        }
        Readings { results }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reading<'c> {
    Lines(Lines),
    Body(Body<'c>),
    Outline(Outline<'c>),
    Folder(Folder<'c>),
    Miss {
        found: bool,
        target: String,
        error: String,
    },
}

impl Reading<'_> {
    fn source_size(&self) -> usize {
        match self {
            Reading::Lines(lines) => lines.excerpt.size,
            Reading::Body(body) => body.excerpt.size,
            Reading::Folder(folder) => folder.size,
            Reading::Outline(_) | Reading::Miss { .. } => 0,
        }
    }
}

impl Answer for Reading<'_> {
    fn write(&self, out: &mut Document) {
        match self {
            Reading::Lines(lines) => lines.write(out),
            Reading::Body(body) => body.write(out),
            Reading::Outline(outline) => outline.write(out),
            Reading::Folder(folder) => folder.write(out),
            Reading::Miss { error, .. } => out.verbatim(error),
        }
    }
}

#[derive(Serialize)]
struct Readings<'c> {
    results: Vec<Reading<'c>>,
}

impl Answer for Readings<'_> {
    fn write(&self, out: &mut Document) {
        for reading in &self.results {
            reading.write(out);
            out.blank_line();
        }
    }
}
