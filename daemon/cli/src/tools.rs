//! A command for each tool, derived from the catalogue.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use fgd_proto::catalogue::{self, Parameter, Tool, Type};
use fgd_proto::rpc::TestsRequest;
use serde_json::{Map, Value};

use super::output::say;
use super::places::{self, Places};
use super::session::Session;
use super::wording::in_shell_terms;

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

/// The parameters that can name a file.
const PLACES: [&str; 4] = ["symbol", "target", "path", "anchor"];

fn all() -> impl Iterator<Item = ToolCommand> {
    catalogue::all()
        .filter(|tool| !tool.command.is_empty())
        .flat_map(|tool| {
            let one_way = ONE_WAY.into_iter().filter(|_| tool.name == "call_graph");
            one_way
                .map(move |(name, about, way)| ToolCommand {
                    name,
                    about,
                    tool,
                    preset: Some(("direction", way)),
                })
                .chain([ToolCommand {
                    name: tool.command,
                    about: tool.description,
                    tool,
                    preset: None,
                }])
        })
}

pub fn commands() -> impl Iterator<Item = Command> {
    all()
        .enumerate()
        .map(|(order, command)| command.definition().display_order(order))
}

pub fn find(name: &str) -> Option<ToolCommand> {
    all().find(|command| command.name == name)
}

impl ToolCommand {
    /// Those that the user gives. The project is named by the global `--root`.
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let fixed = [
            "root",
            "project_path",
            self.preset.map_or("", |(name, _)| name),
        ];
        self.tool
            .parameters
            .iter()
            .filter(move |parameter| !fixed.contains(&parameter.name))
    }

    fn definition(&self) -> Command {
        let tests = Arg::new("tests")
            .long("tests")
            .action(ArgAction::SetTrue)
            .help("Print only the test files to run");
        let tests = tests.conflicts_with_all(["since", "to", "limit", "offset"]);
        let arguments = self
            .parameters()
            .map(argument)
            .chain(self.has_tests_switch().then_some(tests));
        Command::new(self.name)
            .about(in_shell_terms(self.about).trim_end_matches('.').to_owned())
            .args(arguments)
    }

    pub fn run(&self, matches: &ArgMatches, session: &Session) -> anyhow::Result<()> {
        if self.has_tests_switch() && matches.get_flag("tests") {
            return print_tests(matches, session);
        }
        let value = |parameter| value(parameter, matches, session);
        let given = self
            .parameters()
            .filter_map(|parameter| Some((parameter.name.into(), value(parameter)?)));
        let preset = self.preset.map(|(name, value)| (name.into(), value.into()));
        let arguments: Map<_, _> = given.chain(preset).collect();
        let answer = session.call(self.tool.name, Value::from(arguments).to_string())?;
        let text = answer.text.trim_end();
        // Source text and notes are printed as they are.
        let (places, verbatim) = match self.tool.name {
            _ if answer.root.is_empty() || text.starts_with('{') => ("", text),
            "read_code" if !matches.get_flag("structure") => {
                text.split_at(text.find('\n').map_or(0, |end| end + 1))
            }
            "recall" | "remember" | "forget" => ("", text),
            _ => (text, ""),
        };
        let places = Places::of_project(&answer.root).link(&in_shell_terms(places));
        say!("{}", format!("{places}{verbatim}").trim_end())
    }

    fn has_tests_switch(&self) -> bool {
        self.tool.name == "changes"
    }
}

/// Prints the test files that the changes reach, one a line, for a test runner's command line.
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
    let places = Places::of_project(&answer.root);
    let files = answer
        .text
        .lines()
        .map(|path| places.shown(path).unwrap_or_else(|| path.into()));
    if session.json {
        return say!("{}", Value::from_iter(files));
    }
    files.into_iter().try_for_each(|file| say!("{file}"))
}

fn argument(parameter: &Parameter) -> Arg {
    let mut help = parameter.help.to_owned();
    if let Some(default) = parameter
        .default_value()
        .filter(|default| !default.is_boolean())
    {
        help += &format!(" [default: {}]", default.to_string().trim_matches('"'));
    }
    let mut argument = Arg::new(parameter.name)
        .value_name(parameter.name.to_uppercase())
        .required(parameter.required);
    if !parameter.positional {
        argument = argument.long(parameter.name.replace('_', "-"));
    }
    match parameter.kind {
        // A question needs no quotes.
        Type::Text if parameter.positional && parameter.name == "query" => argument.num_args(1..),
        Type::Text => argument,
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
        Type::Text if PLACES.contains(&parameter.name) => Some(
            places::from_here(
                matches.get_one::<String>(parameter.name)?,
                &session.folder(),
            )
            .into(),
        ),
        Type::Text | Type::Choice { .. } => texts().map(|words| words.join(" ").into()),
        Type::Texts => texts().map(Value::from),
        Type::Switch => Some(matches.get_flag(parameter.name).into()),
        Type::Count { .. } => matches
            .get_one::<u32>(parameter.name)
            .map(|count| (*count).into()),
    }
}
