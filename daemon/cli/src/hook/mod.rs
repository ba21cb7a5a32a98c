//! `fgd hook`: what a client runs after one of its own tools. It adds a few facts to what the agent
//! reads next, and is silent when it has none or anything goes wrong.

mod after_edit;
mod after_search;
mod event;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use fgd_client::{Client, Home, Rpc};
use fgd_project::repository_around;
use fgd_proto::rpc::{Answer, CallRequest, Scope};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::event::{Action, Event};
use crate::output::say;

/// The agent waits for the hook, so a slow one gives up.
const PATIENCE: Duration = Duration::from_secs(2);

/// The repository that the agent works in, as the daemon knows it.
struct Repository {
    client: Client,
    root: PathBuf,
}

pub fn run(home: &Home) -> anyhow::Result<()> {
    let Ok(event) = serde_json::from_reader::<_, Event>(io::stdin().lock()) else {
        return Ok(());
    };
    let Some(action) = event.action() else {
        return Ok(());
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let remark = runtime
        .block_on(async { tokio::time::timeout(PATIENCE, remark(&event, action, home)).await });
    runtime.shutdown_background();
    let Ok(Ok(Some(remark))) = remark else {
        return Ok(());
    };
    let output = json!({"hookEventName": event.hook_event_name, "additionalContext": remark});
    say!("{}", json!({"hookSpecificOutput": output}))
}

async fn remark(event: &Event, action: Action, home: &Home) -> anyhow::Result<Option<String>> {
    let root = repository_around(&event.folder());
    // An agent edits files anywhere, and a hook must not index all of those folders.
    if !root.join(".git").exists() {
        return Ok(None);
    }
    let repository = Repository {
        client: Client::without_private_engine(home.clone()),
        root,
    };
    // The first hook starts the indexing and does not wait for it, so that a later one can answer.
    if !repository.prepare().await? {
        return Ok(None);
    }
    let mut remark = match action {
        Action::Edit => after_edit::remark(&repository, &event.listener(), home).await?,
        Action::Search { name } => after_search::remark(&repository, &name).await?,
    };
    if let Some(remark) = &mut remark
        && event.cwd != repository.root
    {
        let root = one_line(&repository.root.to_string_lossy());
        *remark += &format!("\nPaths start at {root}.");
    }
    Ok(remark)
}

impl Repository {
    fn scope(&self) -> Scope {
        Scope::here(Some(&self.root))
    }

    /// Whether the index is complete.
    async fn prepare(&self) -> anyhow::Result<bool> {
        let send = |mut rpc: Rpc| async move { rpc.prepare(self.scope()).await };
        parse(&self.client.request(send, drop).await?)
    }

    async fn broken<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        let send = |mut rpc: Rpc| async move { rpc.broken(self.scope()).await };
        parse(&self.client.request(send, drop).await?)
    }

    async fn call<T: DeserializeOwned>(&self, tool: &str, arguments: Value) -> anyhow::Result<T> {
        let variables = [("FASTGRAPH_FORMAT", "json"), ("FASTGRAPH_MEMORY", "off")];
        let request = CallRequest {
            tool: tool.into(),
            arguments_json: arguments.to_string(),
            scope: Some(self.scope()),
            variables: variables
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
        };
        parse(&self.client.call(request, drop).await?)
    }
}

fn parse<T: DeserializeOwned>(answer: &Answer) -> anyhow::Result<T> {
    ensure!(!answer.is_error(), "{}", answer.text);
    Ok(serde_json::from_str(&answer.text)?)
}

/// One line, whatever the project's names and source hold.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
