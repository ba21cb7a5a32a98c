//! A command for each tool, derived from the catalogue.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use fgd_proto::catalogue::{self, Meaning, Parameter, Tool, Type};
use serde_json::{Map, Value};

use super::output::say;
use super::session::Session;
use super::terminal;
use super::{changes, rename};

/// A tool under the name that people type, perhaps with one parameter fixed.
pub struct ToolCommand {
    name: &'static str,
    about: &'static str,
    tool: &'static Tool,
    preset: Option<(&'static str, &'static str)>,
}

/// Name, description and direction of the commands that are `call_graph` one way.
const ONE_WAY: [(&str, &str, &str); 2] = [
    ("callers", "Who calls a symbol.", "in"),
    ("callees", "What a symbol calls.", "out"),
];

fn all() -> Vec<ToolCommand> {
    let mut commands = Vec::new();
    for tool in catalogue::all().filter(|tool| !tool.command.is_empty()) {
        if tool.name == "call_graph" {
            commands.extend(ONE_WAY.map(|(name, about, way)| ToolCommand {
                name,
                about,
                tool,
                preset: Some(("direction", way)),
            }));
        }
        commands.push(ToolCommand {
            name: tool.command,
            about: tool.description,
            tool,
            preset: None,
        });
    }
    commands
}

pub fn commands() -> impl Iterator<Item = Command> {
    all()
        .into_iter()
        .enumerate()
        .map(|(order, command)| command.definition().display_order(order))
}

pub fn find(name: &str) -> Option<ToolCommand> {
    all().into_iter().find(|command| command.name == name)
}

impl ToolCommand {
    /// Those that the user gives. The project is named by the global `--root`.
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let preset = self.preset.map(|(name, _)| name);
        self.tool.parameters.iter().filter(move |parameter| {
            parameter.meaning != Meaning::Root && Some(parameter.name) != preset
        })
    }

    fn definition(&self) -> Command {
        let mut arguments: Vec<_> = self.parameters().map(argument).collect();
        if self.tool.name == changes::TOOL {
            arguments.extend(changes::switches());
        }
        if self.tool.name == rename::TOOL {
            arguments.push(rename::diff_switch());
        }
        Command::new(self.name)
            .about(self.about.trim_end_matches('.'))
            .args(arguments)
    }

    pub fn run(&self, matches: &ArgMatches, session: &Session) -> anyhow::Result<()> {
        let value = |parameter| value(parameter, matches, session);
        let given = self
            .parameters()
            .filter_map(|parameter| Some((parameter.name.into(), value(parameter)?)));
        let preset = self.preset.map(|(name, value)| (name.into(), value.into()));
        let arguments: Map<_, _> = given.chain(preset).collect();
        if self.tool.name == changes::TOOL {
            return changes::run(arguments, matches, session);
        }
        if self.tool.name == rename::TOOL && matches.get_flag("diff") {
            return rename::print_diff(arguments, session);
        }
        let answer = session.ask(self.tool.name, Value::from(arguments).to_string())?;
        say!("{}", answer.text)
    }
}

fn argument(parameter: &Parameter) -> Arg {
    let mut help = parameter.help.to_owned();
    if let Some(default) = parameter.stated_default() {
        help += &format!(" [default: {}]", default.to_string().trim_matches('"'));
    }
    let mut argument = Arg::new(parameter.name)
        .value_name(parameter.name.to_uppercase())
        .required(parameter.required);
    if !parameter.positional {
        argument = argument.long(parameter.name.replace('_', "-"));
    }
    match parameter.kind {
        Type::Text if parameter.meaning == Meaning::Words => argument.num_args(1..),
        Type::Text => argument,
        Type::Texts if parameter.positional => argument.action(ArgAction::Append),
        Type::Texts => argument.action(ArgAction::Append).value_name("TEXT"),
        Type::Switch => argument.action(ArgAction::SetTrue),
        Type::Count { .. } if parameter.positional => argument.value_parser(value_parser!(u32)),
        Type::Count { .. } => argument.value_parser(value_parser!(u32)).value_name("N"),
        Type::Choice { words, .. } => argument
            .value_parser(PossibleValuesParser::new(words))
            .ignore_case(true),
    }
    .help(help)
}

fn value(parameter: &Parameter, matches: &ArgMatches, session: &Session) -> Option<Value> {
    let texts = || {
        Some(
            matches
                .get_many::<String>(parameter.name)?
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
    };
    match parameter.kind {
        Type::Text if parameter.meaning == Meaning::Place => Some(
            terminal::from_here(
                matches.get_one::<String>(parameter.name)?,
                &session.folder(),
            )
            .into(),
        ),
        Type::Text | Type::Choice { .. } => texts().map(|words| words.join(" ").into()),
        Type::Texts if parameter.meaning == Meaning::Place => {
            let from_here = |place| terminal::from_here(place, &session.folder());
            Some(texts()?.into_iter().map(from_here).collect())
        }
        Type::Texts => texts().map(Value::from),
        Type::Switch => Some(matches.get_flag(parameter.name).into()),
        Type::Count { .. } => matches
            .get_one::<u32>(parameter.name)
            .map(|count| (*count).into()),
    }
}
