//! A tool's advice is written for a model, and names tools and parameters. A person needs commands
//! and flags.

use fgd_proto::catalogue;

const PHRASES: [(&str, &str); 8] = [
    ("more: offset=", "more: --offset "),
    (
        "more: direction=in, offset=",
        "more: `fgd callers` with --offset ",
    ),
    (
        "more: direction=out, offset=",
        "more: `fgd callees` with --offset ",
    ),
    ("more with offset=", "more with --offset "),
    ("changes(since)", "`fgd changes --since`"),
    ("recall shows", "`fgd recall` shows"),
    ("recall gives", "`fgd recall` gives"),
    (
        "Give the absolute path of a project's folder as `root`.",
        "Run fgd inside a project, or name one with --root.",
    ),
];

pub fn in_shell_terms(text: &str) -> String {
    // Indented rows and lines with columns hold the user's own names and code.
    let is_prose = |line: &str| !line.starts_with(' ') && !line.contains("  ");
    text.split_inclusive('\n')
        .map(|line| {
            if is_prose(line) {
                reworded(line)
            } else {
                line.into()
            }
        })
        .collect()
}

fn reworded(line: &str) -> String {
    if let Some((start, label)) = line.split_once("changes(since=") {
        return format!(
            "{start}fgd changes --since {}",
            label.replacen("\")", "\"", 1)
        );
    }
    let line = PHRASES
        .iter()
        .fold(line.to_owned(), |line, (phrase, ours)| {
            line.replace(phrase, ours)
        });
    let command = |word: &str| {
        let name = word
            .trim_start_matches('(')
            .trim_end()
            .trim_end_matches([')', ':', '.', ',', ';']);
        let tool =
            catalogue::find(name).filter(|tool| name.contains('_') && !tool.command.is_empty());
        tool.map_or(word.to_owned(), |tool| {
            word.replace(name, &format!("`fgd {}`", tool.command))
        })
    };
    line.split_inclusive(' ').map(command).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_names_commands_and_the_users_code_is_left_alone() {
        let code = "read_code  function  a.py:1\n  3 main  read_code (x)\nNo symbol `read_code`.\n";
        let answer = format!("{code}partly parsed (see project_overview): x\nmore: offset=5");
        let expected = format!("{code}partly parsed (see `fgd overview`): x\nmore: --offset 5");
        assert_eq!(in_shell_terms(&answer), expected);
    }
}
