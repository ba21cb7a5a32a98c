//! What a model meant by its reply, however badly it wrote it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::prompt::{ANSWER, RUN};
use super::repair;
use crate::backend::{Call, Reply};

/// More than any limit on commands, so that the model can be told of the excess.
const MOST_COMMANDS: usize = 40;
/// How far from its key a command, or a file's line numbers, are looked for in text that does not
/// parse.
const COMMAND_REACH: usize = 2000;
const LINES_REACH: usize = 240;

pub(super) struct Turn {
    /// What the model said besides its call.
    pub text: String,
    /// The call as the history will show it: well-formed, since servers refuse anything else.
    pub call: Call,
    pub intent: Intent,
}

#[derive(Debug, PartialEq)]
pub(super) enum Intent {
    Run(Vec<(String, Value)>),
    Answer(String),
    /// A call of a function that does not exist.
    Unknown,
    Nothing,
}

pub(super) fn interpret(reply: Reply) -> Turn {
    let mut calls = reply.calls;
    let text = reply.text.replace("</s>", "");
    let mut pieces = text.split("[TOOL_CALLS]");
    let said = pieces.next().unwrap_or_default().trim().to_owned();
    let written = pieces.filter_map(|piece| piece.split_once("[ARGS]"));
    calls.extend(written.map(|(name, arguments)| Call {
        name: name.trim().into(),
        arguments: arguments.into(),
    }));
    calls.truncate(MOST_COMMANDS);

    let named = |name| calls.iter().filter(move |call| call.name == name);
    let intent = if let Some(call) = named(ANSWER).next() {
        let answer = repair::object(&call.arguments)
            .and_then(|object| Some(object.get("answer")?.as_str()?.to_owned()));
        Intent::Answer(answer.unwrap_or_else(|| call.arguments.replace("\\\"", "\"")))
    } else if named(RUN).next().is_some() {
        Intent::Run(numbered(
            named(RUN).flat_map(|call| commands(&call.arguments)),
        ))
    } else if said.contains("<ANSWER") {
        Intent::Answer(said.clone())
    } else if calls.is_empty() {
        Intent::Nothing
    } else {
        Intent::Unknown
    };
    let arguments = if let Intent::Run(commands) = &intent {
        commands.iter().cloned().collect()
    } else {
        Map::new()
    };
    Turn {
        text: said,
        call: Call {
            name: RUN.into(),
            arguments: Value::Object(arguments).to_string(),
        },
        intent,
    }
}

/// Drops repeats, and numbers the rest afresh: several calls in one reply each start from
/// `command1`.
fn numbered(commands: impl Iterator<Item = Value>) -> Vec<(String, Value)> {
    let mut distinct: Vec<(String, Value)> = Vec::new();
    for command in commands {
        if distinct.len() < MOST_COMMANDS && distinct.iter().all(|(_, known)| *known != command) {
            distinct.push((format!("command{}", distinct.len() + 1), command));
        }
    }
    distinct
}

fn commands(arguments: &str) -> Vec<Value> {
    let Some(object) = repair::object(arguments) else {
        return fragments(arguments);
    };
    if object.contains_key("type") {
        return vec![object.into()];
    }
    let unwrap = |command: Value| {
        command
            .as_str()
            .and_then(repair::object)
            .map_or(command.clone(), Value::Object)
    };
    object
        .into_iter()
        .filter(|(key, _)| key.starts_with("command"))
        .map(|(_, command)| unwrap(command))
        .collect()
}

/// From arguments that are past repair: each command that parses alone, and a `readfile` for each
/// other file named.
fn fragments(arguments: &str) -> Vec<Value> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"command[0-9]+"?\s*:\s*"#));
    static FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"file"?\s*:\s*"(/codebase/[^"]+)""#));
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(start_line|end_line)"?\s*:\s*([0-9]{1,9})"#));
    let after = |offset: usize, reach: usize| {
        &arguments[offset..arguments.floor_char_boundary(offset + reach)]
    };

    let objects = COMMAND
        .find_iter(arguments)
        .take(MOST_COMMANDS)
        .filter_map(|key| repair::object(after(key.end(), COMMAND_REACH)));
    let mut commands: Vec<Value> = objects
        .filter(|object| object.contains_key("type"))
        .map(Value::Object)
        .collect();
    let parsed = commands.len();
    for found in FILE.captures_iter(arguments).take(MOST_COMMANDS) {
        if commands[..parsed]
            .iter()
            .all(|command| command["file"] != found[1])
        {
            let mut command = json!({"type": "readfile", "file": found[1]});
            let nearby = after(found.get_match().end(), LINES_REACH)
                .split('}')
                .next()
                .unwrap_or_default();
            LINE.captures_iter(nearby)
                .for_each(|line| command[&line[1]] = line[2].parse::<u32>().ok().into());
            commands.push(command);
        }
    }
    commands
}

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::super::answer;
    use super::*;

    fn intent(text: &str) -> Intent {
        interpret(Reply {
            text: text.into(),
            ..Reply::default()
        })
        .intent
    }

    #[test]
    fn commands_are_picked_out_of_arguments_that_are_past_repair() {
        let text = r#"[TOOL_CALLS]restricted_exec[ARGS]{"command1": {"type": "ls", "path": "."} ;;
            "command2": {"type" "readfile" "file": "/codebase/a.py" "start_line": 3}}</s>"#;
        let commands = [
            json!({"type": "ls", "path": "."}),
            json!({"type": "readfile", "file": "/codebase/a.py", "start_line": 3}),
        ];
        assert_eq!(intent(text), Intent::Run(numbered(commands.into_iter())));
    }

    #[test]
    fn an_answer_is_read_with_unescaped_quotes_or_without_a_call() {
        for text in [
            r#"[TOOL_CALLS]answer[ARGS]{"answer": "<ANSWER><file path="/codebase/a.py"><range>1-2</range></file></ANSWER>"}"#,
            "Here: <ANSWER><file path='/codebase/a.py'><range>L1-L2</range></file></ANSWER>",
        ] {
            let Intent::Answer(answer) = intent(text) else {
                panic!("{text}")
            };
            assert_eq!(
                answer::claims(&answer),
                [answer::Claim {
                    path: "/codebase/a.py".into(),
                    ranges: vec![(1, 2)]
                }]
            );
        }
    }

    #[test]
    fn any_damaged_reply_gives_a_well_formed_turn() {
        let mut random = fastrand::Rng::with_seed(7);
        let samples = [
            r#"好[TOOL_CALLS]restricted_exec[ARGS]{"command1":{"type":"readfile","file":"/codebase/é.py","end_line":9},"command2":{"type":"rg","pattern":"a\\("}}"#,
            r#"[TOOL_CALLS]answer[ARGS]{"answer":"<ANSWER><file path=\"/codebase/é.py\"><range>99999999999-2</range></file></ANSWER>"}"#,
        ];
        for round in 0..fgd_fixture::fuzz_rounds(4000) {
            let mut text: Vec<char> = samples[round % 2].chars().collect();
            for _ in 0..random.usize(1..5) {
                let start = random.usize(..=text.len());
                let piece: Vec<_> = text
                    .drain(start..text.len().min(start + random.usize(..6)))
                    .collect();
                let at = random.usize(..=text.len());
                text.splice(at..at, piece.repeat(random.usize(..3)));
            }
            let turn = interpret(Reply {
                text: text.into_iter().collect(),
                ..Reply::default()
            });
            let arguments: Map<String, Value> = serde_json::from_str(&turn.call.arguments).unwrap();
            assert!(
                arguments.len() <= MOST_COMMANDS
                    && arguments.keys().all(|key| key.starts_with("command"))
            );
            if let Intent::Answer(answer) = turn.intent {
                let claims = answer::claims(&answer)
                    .into_iter()
                    .chain(answer::mentions(&answer));
                assert!(
                    claims
                        .flat_map(|claim| claim.ranges)
                        .all(|(first, last)| first <= last)
                );
            }
        }
    }
}
