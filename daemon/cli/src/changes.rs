//! What `fgd changes` can do besides printing the tool's answer: list tests, and judge for CI.

use clap::{Arg, ArgAction, ArgMatches};
use fgd_proto::document::escape_controls;
use fgd_proto::rpc::TestsRequest;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::output::{counted, notice, print, say};
use super::session::{Refusal, Session};
use super::terminal::Terminal;

pub const TOOL: &str = "changes";
/// The exit code of `--check` when something is broken.
const BROKEN: u8 = 1;

pub fn switches() -> [Arg; 4] {
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .action(ArgAction::SetTrue)
            .help(help)
    };
    [
        switch(
            "tests",
            "Print only the test files to run, the nearest first",
        )
        .conflicts_with_all(["since", "to", "limit", "offset", "check", "github"]),
        switch(
            "null",
            "With --tests: end each path with a NUL, for `xargs -0`",
        )
        .short('0')
        .requires("tests"),
        switch("check", "Exit with 1 if a use is broken").conflicts_with("to"),
        switch("github", "Print the findings as GitHub Actions annotations").conflicts_with("to"),
    ]
}

pub fn run(
    arguments: Map<String, Value>,
    matches: &ArgMatches,
    session: &Session,
) -> anyhow::Result<()> {
    if matches.get_flag("tests") {
        return print_tests(matches, session);
    }
    let wants_annotations = matches.get_flag("github");
    let wants_check = matches.get_flag("check");
    if !wants_annotations {
        let answer = session.ask(TOOL, Value::from(arguments.clone()).to_string())?;
        let printed = say!("{}", answer.text);
        // A reader that has gone, as in `--check | head`, must not turn a failure into a success.
        if !wants_check {
            return printed;
        }
    }
    let findings = Findings::ask(arguments, session)?;
    let printed = if wants_annotations {
        findings.annotate()
    } else {
        Ok(())
    };
    if wants_check {
        findings.check()?;
    }
    printed
}

/// Prints the test files that the changes reach, for a test runner's command line.
fn print_tests(matches: &ArgMatches, session: &Session) -> anyhow::Result<()> {
    let base = matches
        .get_one::<String>("base")
        .cloned()
        .unwrap_or_default();
    let request = TestsRequest {
        scope: Some(session.scope()),
        base,
    };
    let answer = session.request(|mut rpc| async move { rpc.tests(request).await })?;
    for text in &answer.notices {
        notice(format_args!("fgd: {}", escape_controls(text)));
    }
    let terminal = Terminal::of_project(&answer.root);
    let paths = answer.text.lines().map(|path| terminal.path(path));
    if session.json {
        return say!("{}", Value::from_iter(paths));
    }
    let end = if matches.get_flag("null") { '\0' } else { '\n' };
    for path in paths {
        // A runner would take `-x_test.py` for an option.
        let prefix = if path.starts_with('-') { "./" } else { "" };
        print(format!("{prefix}{path}{end}").as_bytes())?;
    }
    Ok(())
}

/// The part of the tool's JSON answer that CI needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Findings {
    broken: Vec<Finding>,
    may_be_broken: Vec<Finding>,
    incomplete: bool,
    source: String,
    next_offset: Option<usize>,
}

#[derive(Deserialize)]
struct Finding {
    file: String,
    line: u32,
    reason: String,
}

impl Findings {
    /// Those of all pages.
    fn ask(mut arguments: Map<String, Value>, session: &Session) -> anyhow::Result<Findings> {
        let mut all = Findings::default();
        let mut offset = Some(0);
        arguments.insert("limit".into(), 1000.into());
        while let Some(start) = offset {
            arguments.insert("offset".into(), start.into());
            let answer = session.call_for_json(TOOL, Value::from(arguments.clone()).to_string())?;
            let page: Findings = serde_json::from_str(&answer.text)?;
            let has_findings = !page.broken.is_empty() || !page.may_be_broken.is_empty();
            offset = if has_findings { page.next_offset } else { None };
            all.broken.extend(page.broken);
            all.may_be_broken.extend(page.may_be_broken);
            all.incomplete |= page.incomplete;
            all.source = page.source;
        }
        Ok(all)
    }

    fn annotate(&self) -> anyhow::Result<()> {
        let lists = [
            ("error", "Broken", &self.broken),
            ("warning", "May be broken", &self.may_be_broken),
        ];
        for (level, title, findings) in lists {
            for Finding { file, line, reason } in findings {
                let file = escape_message(file).replace(':', "%3A").replace(',', "%2C");
                say!(
                    "::{level} file={file},line={line},title={title}::{}",
                    escape_message(reason)
                )?;
            }
        }
        Ok(())
    }

    fn check(&self) -> anyhow::Result<()> {
        if !self.broken.is_empty() {
            let text = counted(self.broken.len(), "broken use");
            return Err(Refusal { text, code: BROKEN }.into());
        }
        anyhow::ensure!(
            !self.incomplete,
            "the index is incomplete, so nothing was checked"
        );
        // Outside git, a daemon that has just started would compare the project with itself.
        anyhow::ensure!(
            !matches!(self.source.as_str(), "mtime" | "none"),
            "--check needs git, or a checkpoint and --since"
        );
        Ok(())
    }
}

/// As a workflow command needs it, so that no text can end the command or start another.
fn escape_message(text: &str) -> String {
    let text = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    escape_controls(&text).into_owned()
}
