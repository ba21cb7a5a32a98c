//! `rg` and `readfile`.

use std::time::{Duration, Instant};

use fgd_search::{is_searchable, mask_credentials};
use fgd_toolkit::Patterns;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::Searcher;
use grep_searcher::sinks::UTF8;

use super::{Command, Output, number};

const SEARCH_TIME: Duration = Duration::from_secs(30);
const LARGEST_PROGRAM: usize = 4 << 20;

pub(super) fn rg(command: Command<'_>) -> Output {
    let Command {
        workspace,
        most_lines,
        ..
    } = command;
    let mut builder = RegexMatcherBuilder::new();
    builder
        .multi_line(true)
        .crlf(true)
        .line_terminator(Some(b'\n'))
        .size_limit(LARGEST_PROGRAM);
    let matcher = builder
        .build(command.text("pattern")?)
        .map_err(|error| error.to_string())?;
    let patterns = |name| Patterns::new(command.texts(name)).map_err(|error| error.to_string());
    let include = patterns("include")?;
    let exclude = patterns("exclude")?;
    let path = command.path()?;

    let is_one_file = workspace.is_file(&path);
    let mut files = vec![path.as_str()];
    if !is_one_file {
        files = workspace.files_in(&path)?;
        files.retain(|file| {
            let is_included = include.is_empty() || include.matches(file);
            is_searchable(file) && is_included && !exclude.matches(file)
        });
    }
    // Output is cut short, so the product's own code goes first.
    files.sort_by_cached_key(|file| fgd_facts::path::role(file));

    let mut out = String::new();
    let mut searcher = Searcher::new();
    let mut room = most_lines + 1;
    let started = Instant::now();
    for file in files {
        if started.elapsed() > SEARCH_TIME || (workspace.scope.context.wait.cancelled)() {
            return Err("the search took too long; give a narrower path".into());
        }
        let Ok(text) = workspace.read_unmasked(file) else {
            continue;
        };
        // Masking is slow, so it is spared where the plain text has no match.
        if matching_lines(&mut searcher, &matcher, &text.text, 1).is_empty() {
            continue;
        }
        let prefix = if is_one_file {
            String::new()
        } else {
            workspace.shown(file) + ":"
        };
        // Only matches in the masked text are reported, or patterns could spell out a secret a
        // letter at a time.
        let masked = mask_credentials(file, &text.text);
        for (number, line) in matching_lines(&mut searcher, &matcher, &masked, room) {
            out += &format!("{prefix}{number}:{line}\n");
            room -= 1;
        }
        if room == 0 {
            break;
        }
    }
    Ok(out)
}

fn matching_lines(
    searcher: &mut Searcher,
    matcher: &RegexMatcher,
    text: &str,
    most: usize,
) -> Vec<(u64, String)> {
    let mut lines = Vec::new();
    let sink = UTF8(|number, line| {
        lines.push((number, line.trim_end().to_owned()));
        Ok(lines.len() < most)
    });
    // Only a read or invalid UTF-8 could fail, and this is a string in memory.
    let _ = searcher.search_slice(matcher, text.as_bytes(), sink);
    lines
}

pub(super) fn readfile(command: Command<'_>) -> Output {
    let path = command.workspace.resolve(
        command
            .text("file")
            .or_else(|missing| command.text("path").or(Err(missing)))?,
    )?;
    let file = command.workspace.read_unmasked(&path)?;
    let text = mask_credentials(&path, &file.text);
    let first = number(&command.arguments["start_line"]).unwrap_or(1);
    let last = number(&command.arguments["end_line"]).unwrap_or(u32::MAX);
    let wanted = (1..)
        .zip(text.lines())
        .filter(|(number, _)| (first..=last).contains(number));
    let out: String = wanted
        .take(command.most_lines + 1)
        .map(|(number, line)| format!("{number}:{line}\n"))
        .collect();
    if out.is_empty() {
        Err(format!(
            "no such lines; the file has {}",
            text.lines().count()
        ))
    } else {
        Ok(out)
    }
}
