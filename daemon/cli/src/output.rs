//! Writing to a terminal or a pipe. Styles are written always and dropped where they are not
//! wanted.

use std::fmt::{Arguments, Display};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

pub const HEADING: Style = Style::new().bold();
pub const PLACE: Style = AnsiColor::Magenta.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Like `println!`, but a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($text:tt)*) => { $crate::output::write_line(format_args!($($text)*)) };
}
pub(super) use say;

pub fn write_line(text: Arguments) -> anyhow::Result<()> {
    Ok(anstream::stdout().write_all(format!("{text}\n").as_bytes())?)
}

/// Writes bytes as they are.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

/// A line on standard error.
pub fn notice(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// `1,234 files`, or `1 file`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count as u64),
        if count == 1 { "" } else { "s" }
    )
}

/// Prints rows under a bold first row. A column is right-aligned if `numeric` holds its index.
pub fn table<const COLUMNS: usize>(
    rows: &[[String; COLUMNS]],
    numeric: &[usize],
) -> anyhow::Result<()> {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    for (index, row) in rows.iter().enumerate() {
        let cells = row
            .iter()
            .zip(widths)
            .enumerate()
            .map(|(column, (cell, width))| {
                if numeric.contains(&column) {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                }
            });
        let style = if index == 0 { HEADING } else { Style::new() };
        say!(
            "{style}{}{style:#}",
            cells.collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
}
