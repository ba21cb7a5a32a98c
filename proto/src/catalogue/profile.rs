//! Which tools a connection is offered.

use super::arguments::excerpt;
use super::{Parameter, Tool, all, find};
use crate::{Settings, Variables};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub lean: bool,
    /// Notes and checkpoints are kept, and notes are attached to answers.
    pub memory: bool,
    /// Search asks a model, over the network.
    pub model_search: bool,
    pub windsurf_key: bool,
}

/// What a tool or a parameter depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    FullProfile,
    Memory,
    WindsurfBackend,
}

const INTRODUCTION: &str = "fgd answers from an index that includes every saved edit. Use it before \
     grep or reading whole files. Most jobs take one call:";
const CONVENTIONS: &str = "A symbol is `name`, `Class.method`, `path#name` or a request such as \
     `POST /api/items`. `root` is another project or a subfolder. A cut list goes on with `offset`. \
     Possible uses and mentions are not proved. An answer that checked every occurrence needs no \
     second look. If one says incomplete, missing means unknown.";

/// The optional parameters that the lean profile takes, and spends no words on.
const UNLISTED_IN_LEAN: [&str; 9] = [
    "limit",
    "root",
    "tree_depth",
    "max_turns",
    "max_results",
    "max_cycles",
    "include_orphans",
    "source",
    "ref",
];

impl Profile {
    pub fn from_variables(variables: &Variables) -> Self {
        Settings::from_variables(variables).profile
    }

    pub fn meets(self, needs: Needs) -> bool {
        match needs {
            Needs::Nothing => true,
            Needs::FullProfile => !self.lean,
            Needs::Memory => self.memory,
            Needs::WindsurfBackend => self.windsurf_key,
        }
    }

    pub(super) fn lists(self, parameter: &Parameter) -> bool {
        !self.lean || parameter.required || !UNLISTED_IN_LEAN.contains(&parameter.name)
    }

    pub fn tools(self) -> impl Iterator<Item = &'static Tool> {
        all().filter(move |tool| self.meets(tool.needs))
    }

    /// The tool of this name, or why there is none.
    pub fn tool(self, name: &str) -> Result<&'static Tool, String> {
        let cause = match find(name) {
            Some(tool) if self.meets(tool.needs) => return Ok(tool),
            Some(tool) => format!("That tool is switched off: {}", tool.needs.obstacle()),
            None => format!("There is no tool `{}`", excerpt(name)),
        };
        Err(format!(
            "{cause}. The tools are: {}.",
            self.tools()
                .map(|tool| tool.name)
                .collect::<Vec<_>>()
                .join(", ")
        ))
    }

    /// When to use which tool, for the model.
    pub fn instructions(self) -> String {
        let advised = self.tools().filter(|tool| !tool.advice.is_empty());
        let advice: String = advised
            .map(|tool| format!("- {}: {}\n", tool.name, tool.advice))
            .collect();
        format!("{INTRODUCTION}\n{advice}{CONVENTIONS}")
    }
}

impl Needs {
    /// Why it is not met.
    pub(super) fn obstacle(self) -> &'static str {
        match self {
            Needs::Nothing => "",
            Needs::FullProfile => "this connection has FASTGRAPH_PROFILE=lean",
            Needs::Memory => "this connection has FASTGRAPH_MEMORY off",
            Needs::WindsurfBackend => {
                "it needs FC_BACKEND=windsurf, without FC_HIDE_EXTRACT_WINDSURF_KEY_TOOL"
            }
        }
    }
}
