//! The loop: a model is shown the project's map and the local hits, runs commands for a few rounds,
//! and answers.

mod answer;
mod commands;
mod prompt;
mod repair;
mod reply;
mod tree;
mod workspace;

use fgd_project::Progress;
use fgd_toolkit::catalogue::FastContextSearch;
use serde_json::Value;

use self::answer::Claim;
use self::reply::{Intent, Turn};
use self::workspace::Workspace;
use crate::backend::{Backend, Message, Reply};
use crate::failure::{Code, Failure};
use crate::options::{Limits, Options, Protocol};
use crate::report::{Findings, FoundFile, ModelRun};
use crate::scope::Scope;

/// How many rounds without one usable command are not counted.
const FORGIVEN_ROUNDS: usize = 2;
/// The instructions and the question, which are never dropped.
const OPENING_MESSAGES: usize = 2;

pub(crate) struct Exploration<'a> {
    workspace: Workspace<'a>,
    limits: Limits,
    max_results: usize,
    functions: Value,
    history: Vec<Message>,
    /// The question again, for the end of each message. A server such as Ollama silently drops the
    /// oldest messages that do not fit, and then the start of what is left.
    reminder: String,
    /// The `rg` patterns that matched.
    keywords: Vec<String>,
    /// What the model read or named, in case it never answers.
    leads: Vec<Claim>,
    run: ModelRun,
}

impl<'a> Exploration<'a> {
    pub fn new(
        scope: &'a Scope<'a>,
        request: &FastContextSearch,
        options: &Options,
        local: &Findings,
    ) -> Exploration<'a> {
        let workspace = Workspace { scope };
        let limits = options.limits;
        let (tree_depth, map) = tree::map(workspace, request.tree_depth, options.room_for_map());
        let reminder = match options.protocol {
            Protocol::OpenAi => prompt::reminder(&request.query),
            Protocol::Windsurf { .. } => String::new(),
        };
        let opening = prompt::opening(workspace, &request.query, tree_depth, &map, local);
        let history = vec![
            Message::System(prompt::instructions(limits, request.max_results) + &reminder),
            Message::User(opening + &reminder),
        ];
        let run = ModelRun {
            backend: options.backend_name(),
            tree_depth,
            tree_bytes: map.len(),
            max_turns: limits.turns,
            max_commands: limits.commands,
            timeout_ms: options.timeout.as_millis() as u64,
            ..ModelRun::default()
        };
        Exploration {
            workspace,
            limits,
            max_results: request.max_results,
            functions: prompt::functions(limits.commands),
            reminder,
            history,
            keywords: Vec::new(),
            leads: Vec::new(),
            run,
        }
    }

    pub fn into_run(self) -> ModelRun {
        self.run
    }

    pub fn explore(&mut self, backend: &dyn Backend) -> Result<Findings, Failure> {
        let mut round = 0;
        let mut rounds = self.limits.turns;
        loop {
            (self.workspace.scope.context.wait.progress)(Progress {
                done: round,
                total: rounds + 1,
            });
            if round == rounds {
                self.history.push(Message::User(prompt::LAST_ROUND.into()));
            }
            let mut reply = self.ask(backend)?;
            let original = reply.original.take();
            let Turn { text, call, intent } = reply::interpret(reply);
            self.leads.extend(answer::mentions(&text));
            let output = match intent {
                Intent::Answer(answer) => return self.conclude(&answer),
                Intent::Nothing => return self.salvage(),
                Intent::Unknown => prompt::UNKNOWN_FUNCTION.to_owned(),
                Intent::Run(commands) => {
                    self.leads.extend(
                        commands
                            .iter()
                            .filter_map(|(_, command)| Claim::of_command(command)),
                    );
                    if round == rounds {
                        return self.salvage();
                    }
                    if commands
                        .iter()
                        .all(|(_, command)| !command["type"].is_string())
                    {
                        rounds = (rounds + 1).min(self.limits.turns + FORGIVEN_ROUNDS);
                    }
                    commands::run_all(self.workspace, &commands, self.limits, &mut self.keywords)
                }
            };
            if round == rounds {
                return self.salvage();
            }
            let id = call_id();
            self.history.push(Message::Assistant {
                text,
                id: id.clone(),
                call,
                original,
            });
            self.history.push(Message::Result {
                id,
                text: output + &self.reminder,
            });
            round += 1;
        }
    }

    /// A request that is too much for the server is tried once more, with only the latest round.
    fn ask(&mut self, backend: &dyn Backend) -> Result<Reply, Failure> {
        let reply = backend.complete(&self.history, &self.functions);
        let is_too_much = reply
            .as_ref()
            .is_err_and(|failure| matches!(failure.code, Code::PayloadTooLarge | Code::Timeout));
        let latest = self
            .history
            .iter()
            .rposition(|message| matches!(message, Message::Assistant { .. }));
        let latest = match latest {
            Some(latest) if is_too_much && latest > OPENING_MESSAGES => latest,
            _ => return reply,
        };
        self.history.drain(OPENING_MESSAGES..latest);
        if !self.run.context_trimmed
            && let Message::User(opening) = &mut self.history[1]
        {
            opening.push_str(prompt::TRIMMED);
        }
        self.run.context_trimmed = true;
        backend.complete(&self.history, &self.functions)
    }

    fn conclude(&mut self, text: &str) -> Result<Findings, Failure> {
        let claims = answer::claims(text);
        let files = answer::verify(self.workspace, &claims, self.max_results);
        if files.is_empty() && !answer::is_empty(text) {
            self.leads.extend(answer::mentions(text));
            return self.salvage();
        }
        Ok(self.findings(files))
    }

    fn salvage(&mut self) -> Result<Findings, Failure> {
        let files = answer::verify(self.workspace, &self.leads, self.max_results);
        if files.is_empty() {
            return Err(Failure::new(
                Code::NoAnswer,
                "the model named no file of this project",
            ));
        }
        self.run.salvaged = true;
        Ok(self.findings(files))
    }

    fn findings(&mut self, files: Vec<FoundFile>) -> Findings {
        Findings {
            files,
            keywords: std::mem::take(&mut self.keywords),
            ..Findings::default()
        }
    }
}

/// A version 4 UUID.
fn call_id() -> String {
    format!(
        "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}",
        fastrand::u32(..),
        fastrand::u16(..),
        fastrand::u16(..1 << 12),
        fastrand::u16(0x8000..0xc000),
        fastrand::u64(..1 << 48),
    )
}
