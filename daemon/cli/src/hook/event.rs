//! What a client tells a hook. Claude Code, Codex and Gemini CLI agree on the shape, and differ in
//! their tools' names.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

const SEARCH_PROGRAMS: [&str; 5] = ["rg", "grep", "egrep", "ag", "ack"];
/// The options of those programs that commonly take their value as a word of its own.
const OPTIONS_WITH_VALUE: &str = "-A -B -C -f -g -m -M -t -T --after-context --before-context \
     --context --exclude --exclude-dir --glob --iglob --include --max-count --max-depth --sort \
     --type --type-not";
/// Words that narrow a search to a name's definition.
const KEYWORDS: &str = "class def enum fn fun func function interface struct trait type";
/// A shorter word is more likely a piece of text than a symbol.
const MIN_NAME_BYTES: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Event {
    pub hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    pub cwd: PathBuf,
    tool_name: String,
    tool_input: Value,
}

pub enum Action {
    Edit,
    Search { name: String },
}

impl Event {
    pub fn action(&self) -> Option<Action> {
        let pattern = match self.tool_name.to_lowercase().as_str() {
            "edit" | "multiedit" | "write" | "apply_patch" | "replace" | "write_file" => {
                return Some(Action::Edit);
            }
            "grep" | "grep_search" => self.tool_input["pattern"].as_str()?.to_owned(),
            "bash" | "run_shell_command" => pattern_in(self.tool_input["command"].as_str()?)?,
            _ => return None,
        };
        name_in(&pattern).map(|name| Action::Search { name })
    }

    /// The folder that the tool worked in.
    pub fn folder(&self) -> PathBuf {
        let named = ["file_path", "filePath", "path", "dir_path", "workdir"]
            .iter()
            .find_map(|key| self.tool_input[key].as_str());
        let path = self.cwd.join(named.unwrap_or_default());
        let folder = path.ancestors().find(|above| above.is_dir());
        folder.map(Path::to_owned).unwrap_or_default()
    }

    /// Names the conversation that will read the remark. A spawned agent has one of its own.
    pub fn listener(&self) -> String {
        let agent = self.agent_id.as_deref().unwrap_or_default();
        format!("{}/{agent}", self.session_id)
    }
}

/// The pattern of a command that searches files. `ls | grep x` filters other output instead.
fn pattern_in(command: &str) -> Option<String> {
    let words = shlex::split(command)?;
    let arguments =
        words
            .split(|word| word == "&&" || word == ";")
            .find_map(|words| match words {
                [git, grep, arguments @ ..] if git == "git" && grep == "grep" => Some(arguments),
                [program, arguments @ ..] if SEARCH_PROGRAMS.contains(&program.as_str()) => {
                    Some(arguments)
                }
                _ => None,
            })?;
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        if argument == "--files" {
            return None;
        } else if OPTIONS_WITH_VALUE
            .split(' ')
            .any(|option| option == argument)
        {
            arguments.next();
        } else if !argument.starts_with('-') {
            return Some(argument.clone());
        }
    }
    None
}

/// The one name that a pattern such as `\btotal\(` or `def total` looks for.
fn name_in(pattern: &str) -> Option<String> {
    let decorations = [r"\b", r"\<", r"\>", r"\s*", r"\s+", r"\(", "(", "^"];
    let plain = decorations
        .iter()
        .fold(pattern.replace(r"\.", "."), |text, decoration| {
            text.replace(decoration, " ")
        });
    let name = match plain.split_whitespace().collect::<Vec<_>>()[..] {
        [name] => name,
        [keyword, name] if KEYWORDS.split(' ').any(|known| known == keyword) => name,
        _ => return None,
    };
    let name = name.trim_start_matches('.').replace("::", ".");
    let is_identifier = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    (name.len() >= MIN_NAME_BYTES && name.split('.').all(is_identifier)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_counts_when_it_searches_files_for_one_name() {
        for (command, expected) in [
            ("rg -n total", Some("total")),
            (
                r"grep -rn -A 3 --include '*.py' '\btotal\(' .",
                Some("total"),
            ),
            ("cd src && git grep -w -e 'def total' | head", Some("total")),
            (r"rg -t rust 'Cart::total'", Some("Cart.total")),
            (r"rg '\.total\s*\('", Some("total")),
            ("rg 'total|subtotal'", None),
            ("rg 'the total'", None),
            ("rg --files src", None),
            ("ls | grep total", None),
            ("echo grep total", None),
            ("rg id", None),
            ("rg 'total", None),
        ] {
            let name = pattern_in(command).and_then(|pattern| name_in(&pattern));
            assert_eq!(name.as_deref(), expected, "{command}");
        }
    }
}
