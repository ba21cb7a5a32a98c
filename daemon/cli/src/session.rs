//! One command's connection to the daemon.

use std::fmt;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use fgd_client::{Client, ClientError, Config, Home};
use fgd_project::repository_around;
use fgd_proto::rpc::daemon_client::DaemonClient;
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{Answer, CallRequest, Event, Progress, Scope};
use fgd_proto::{Format, Settings, Variables, variables_from_environment};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::runtime::Runtime;
use tonic::transport::Channel;
use tonic::{Response, Status, Streaming};

use super::output::{self, say};
use super::terminal::Terminal;

/// A person at a terminal sees progress and can interrupt, so a command waits for the whole index.
const BUDGET_S: &str = "86400";

pub struct Session {
    pub home: Home,
    pub client: Client,
    pub json: bool,
    root: Option<PathBuf>,
    runtime: Runtime,
}

/// A failure with an exit code of its own. Empty text means that it has been reported already.
#[derive(Debug)]
pub struct Refusal {
    pub text: String,
    pub code: u8,
}

impl Session {
    pub fn new(home: Home, root: Option<PathBuf>, json: bool) -> anyhow::Result<Session> {
        Ok(Session {
            client: Client::new(home.clone()),
            home,
            json,
            root: root.or_else(|| std::env::var_os("FASTGRAPH_ROOT").map(PathBuf::from)),
            runtime: tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?,
        })
    }

    pub fn scope(&self) -> Scope {
        Scope::here(self.root.as_deref())
    }

    /// The folder that the command is about.
    pub fn folder(&self) -> PathBuf {
        self.root
            .clone()
            .unwrap_or_else(|| repository_around(&std::env::current_dir().unwrap_or_default()))
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    /// The settings of this command's tool calls.
    pub fn variables(&self) -> anyhow::Result<Variables> {
        let mut variables = variables_from_environment();
        variables
            .entry("FASTGRAPH_INDEX_BUDGET_S".into())
            .or_insert(BUDGET_S.into());
        if self.json {
            variables.insert("FASTGRAPH_FORMAT".into(), "json".into());
        }
        Ok(Config::load(&self.home)
            .map_err(anyhow::Error::msg)?
            .complete(variables))
    }

    /// Calls a tool, and gives what an MCP client would get.
    pub fn call(&self, tool: &str, arguments_json: String) -> anyhow::Result<Answer> {
        let variables = self.variables()?;
        let answer = self.send(tool, arguments_json, variables.clone())?;
        self.reported(self.block_on(fgd_edits::complete(answer, &self.client, variables)))
    }

    /// Calls a tool for the edits in its answer, and writes none of them.
    pub fn plan(&self, tool: &str, arguments_json: String) -> anyhow::Result<Answer> {
        self.reported(self.send(tool, arguments_json, self.variables()?)?)
    }

    /// Calls a tool for an answer that the program itself reads.
    pub fn call_for_json(&self, tool: &str, arguments_json: String) -> anyhow::Result<Answer> {
        let mut variables = self.variables()?;
        variables.insert("FASTGRAPH_FORMAT".into(), "json".into());
        succeeded(Ok(self.send(tool, arguments_json, variables)?))
    }

    /// Calls a tool, and gives its answer or its failure as a person reads it.
    pub fn ask(&self, tool: &str, arguments_json: String) -> anyhow::Result<Answer> {
        let mut variables = self.variables()?;
        if Settings::from_variables(&variables).format == Format::Text {
            variables.insert("FASTGRAPH_FORMAT".into(), "document".into());
        }
        let answer = self.send(tool, arguments_json, variables.clone())?;
        let mut answer = self.block_on(fgd_edits::complete(answer, &self.client, variables));
        answer.text = Terminal::text_of(&answer);
        self.reported(answer)
    }

    fn send(
        &self,
        tool: &str,
        arguments_json: String,
        variables: Variables,
    ) -> anyhow::Result<Answer> {
        let request = CallRequest {
            tool: tool.into(),
            arguments_json,
            scope: Some(self.scope()),
            variables,
        };
        let mut display = Display::default();
        Ok(self.block_on(self.client.call(request, move |event| display.show(event)))?)
    }

    fn reported(&self, mut answer: Answer) -> anyhow::Result<Answer> {
        // With --json a failure is a JSON object too, and belongs where the reader of the output
        // looks.
        if self.json && answer.is_error() {
            say!("{}", std::mem::take(&mut answer.text))?;
        }
        succeeded(Ok(answer))
    }

    /// Sends one request, drawing its progress and copying its chunks to standard output.
    pub fn request<Sent: Future<Output = Result<Response<Streaming<Event>>, Status>>>(
        &self,
        send: impl FnOnce(DaemonClient<Channel>) -> Sent,
    ) -> anyhow::Result<Answer> {
        let mut display = Display::default();
        succeeded(self.block_on(self.client.request(send, move |event| display.show(event))))
    }
}

pub fn succeeded(answer: Result<Answer, ClientError>) -> anyhow::Result<Answer> {
    match answer? {
        answer if answer.is_error() => Err(Refusal {
            code: answer.outcome as u8,
            text: answer.text,
        }
        .into()),
        answer => Ok(answer),
    }
}

#[derive(Default)]
struct Display {
    bar: Option<ProgressBar>,
}

impl Display {
    fn show(&mut self, event: Kind) {
        match event {
            Kind::Progress(progress) if io::stderr().is_terminal() => self.draw(progress),
            Kind::Chunk(bytes) => {
                self.bar = None;
                // Dropping the stream tells the daemon that the rest is not wanted.
                match output::print(&bytes) {
                    Ok(()) => {}
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                        std::process::exit(0)
                    }
                    Err(error) => {
                        output::notice(format_args!("fgd: cannot write the output: {error}"));
                        std::process::exit(super::FAILURE.into());
                    }
                }
            }
            _ => {}
        }
    }

    fn draw(
        &mut self,
        Progress {
            done,
            total,
            message,
        }: Progress,
    ) {
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(
                "{spinner} {msg:13} {bar:30} {human_pos}/{human_len} {elapsed}",
            );
            ProgressBar::new(0)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(message);
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.text.trim_end())
    }
}

impl std::error::Error for Refusal {}
