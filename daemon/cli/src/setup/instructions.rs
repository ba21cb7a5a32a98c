//! A few lines in the user's own instruction file. The agents that a client spawns read that file,
//! and never see a server's instructions.

use std::ops::Range;

use super::{Target, shell_word};

const BEGIN: &str = "<!-- Added by `fgd setup`; `fgd setup --remove` takes it out. -->";
const END: &str = "<!-- End of fgd's lines. -->";
const LINES: &str = "\
fgd keeps an index of the repository that includes every saved edit. It answers in the shell:
- `fgd search QUESTION`: the files and lines for a question in plain words
- `fgd callers SYMBOL`, `fgd callees SYMBOL`, `fgd impact SYMBOL`: calls, resolved by type
- `fgd read SYMBOL`: one symbol's source; `fgd read FILE --structure`: a file's outline
- `fgd changes`: what the uncommitted edits broke, and the tests that reach them";

pub(super) fn add(text: &str, target: &Target) -> anyhow::Result<String> {
    let mut block = format!("{BEGIN}\n{LINES}\n");
    if !target.installation.is_on_path() {
        let program = shell_word(&target.installation.program("fgd"))?;
        block += &format!("The program is `{program}`.\n");
    }
    block += END;
    let newline = newline_of(text);
    let block = block.replace('\n', newline);
    Ok(match find_block(text) {
        Some(old) => format!("{}{block}{}", &text[..old.start], &text[old.end..]),
        None if text.is_empty() => format!("{block}{newline}"),
        None => format!("{text}{newline}{block}{newline}"),
    })
}

pub(super) fn remove(text: &str) -> String {
    let Some(block) = find_block(text) else {
        return text.to_owned();
    };
    let newline = newline_of(text);
    let after = &text[block.end..];
    let after = after.strip_prefix(newline).unwrap_or(after);
    let before = &text[..block.start];
    // The line break that was added before the block stays if it now separates two of the user's
    // lines.
    let before = match before.strip_suffix(newline) {
        Some(shorter) if after.is_empty() || shorter.ends_with('\n') => shorter,
        _ => before,
    };
    format!("{before}{after}")
}

/// Starts at the last opening mark before the closing one, so a stray mark takes none of the user's
/// text.
fn find_block(text: &str) -> Option<Range<usize>> {
    let end = text.rfind(END)?;
    Some(text[..end].rfind(BEGIN)?..end + END.len())
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
