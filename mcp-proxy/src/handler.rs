//! The MCP server of one connection, over any transport.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fgd_client::Client;
use fgd_proto::catalogue::{self, Profile};
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{Answer, CallRequest, Progress, Scope};
use fgd_proto::{VERSION, Variables};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, InputRequiredResult, ListPromptsResult,
    ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ProgressNotificationParam, Prompt, PromptMessage, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, Role, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::mpsc;

use crate::roots::{self, ClientRoots, Retry};

const OVERVIEW_URI: &str = "fastgraph://overview";
const WORKFLOW_PROMPT: &str = "fastgraph-workflow";
const JSON_TYPE: &str = "application/json";
/// Claude Code shows the model only the names of tools that lack this mark.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub struct Handler {
    /// The connection to the daemon, or why there is none.
    client: Result<Arc<Client>, String>,
    variables: Variables,
    profile: Profile,
    /// Its root is the activated one, else the one given at the start. It lives here, so it
    /// survives the daemon.
    scope: Mutex<Scope>,
    roots: ClientRoots,
    /// It runs in a process of the client's, and so may write what `rename` plans.
    writes_edits: bool,
}

impl Handler {
    /// A connection that starts in `scope`, with `variables` as its settings.
    pub fn new(client: Arc<Client>, scope: Scope, variables: Variables) -> Self {
        Self {
            client: Ok(client),
            scope: Mutex::new(scope),
            ..Self::broken(String::new(), variables)
        }
    }

    /// A connection that lists its tools and answers each call with `reason`, which is where a user
    /// will see it.
    pub(crate) fn broken(reason: String, variables: Variables) -> Self {
        let profile = Profile::from_variables(&variables);
        Self {
            client: Err(reason),
            variables,
            profile,
            scope: Mutex::default(),
            roots: ClientRoots::default(),
            writes_edits: false,
        }
    }

    pub(crate) fn writing_edits(self) -> Self {
        Self {
            writes_edits: true,
            ..self
        }
    }

    fn scope(&self) -> MutexGuard<'_, Scope> {
        self.scope.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The request for the daemon, or the result that first asks the client for its roots.
    async fn request(
        &self,
        tool: String,
        arguments_json: String,
        retry: Retry,
        context: &Context,
    ) -> Result<CallRequest, Box<InputRequiredResult>> {
        let mut scope = self.scope().clone();
        if scope.root.is_empty() {
            let folders = self.roots.folders(context, retry).await?;
            if let Some(folder) = roots::choose(&folders, &scope.working_directory) {
                scope.root = folder.to_string_lossy().into_owned();
            }
        }
        Ok(CallRequest {
            tool,
            arguments_json,
            scope: Some(scope),
            variables: self.variables.clone(),
        })
    }

    async fn forward(&self, request: CallRequest, context: &Context) -> Answer {
        let client = match &self.client {
            Ok(client) => client,
            Err(reason) => return Answer::error(format!("fgd: {reason}")),
        };
        let (reports, mut queue) = mpsc::unbounded_channel();
        // A report that came after the answer would name a token that the client has forgotten.
        let relay = async {
            while let Some(report) = queue.recv().await {
                let _ = context.peer.notify_progress(report).await;
            }
        };
        let call = async {
            tokio::join!(
                client.call(request, progress_reporter(context, reports)),
                relay
            )
            .0
        };
        // Dropping the call resets its stream, which is what stops the work in the daemon.
        match context.ct.run_until_cancelled(call).await {
            Some(Ok(answer)) if self.writes_edits => {
                fgd_edits::complete(answer, client, self.variables.clone()).await
            }
            Some(Ok(answer)) => answer,
            Some(Err(error)) => Answer::error(format!("fgd: {error}")),
            None => Answer::error("The call was cancelled.".into()),
        }
    }
}

/// Turns the daemon's progress into reports, if the client asked for them.
fn progress_reporter(
    context: &Context,
    reports: mpsc::UnboundedSender<ProgressNotificationParam>,
) -> impl FnMut(Kind) + Send {
    let mut reported = 0.0_f64;
    move |event| {
        let (
            Kind::Progress(Progress {
                done,
                total,
                message,
            }),
            Some(token),
        ) = (event, context.meta.get_progress_token())
        else {
            return;
        };
        // MCP wants each report to exceed the last, also while the count of files stands still.
        reported = (done as f64).max(reported + 0.001);
        let mut report = ProgressNotificationParam::new(token, reported).with_message(message);
        report.total = (total > 0).then_some((total as f64).max(reported));
        let _ = reports.send(report);
    }
}

fn describe(tool: &catalogue::Tool, profile: Profile) -> Tool {
    let mut hints = ToolAnnotations::new()
        .read_only(!tool.writes)
        .open_world(tool.is_open_world(profile));
    // MCP gives the other two hints no meaning for a tool that only reads, and takes one that
    // writes not to be idempotent.
    if tool.writes || !profile.lean {
        hints = hints.destructive(tool.destructive);
    }
    if !profile.lean {
        hints = hints.idempotent(!tool.writes);
    }
    let mut described =
        Tool::new(tool.name, tool.description, tool.schema(profile)).with_annotations(hints);
    if tool.always_loaded {
        let mark = (ALWAYS_LOAD.to_owned(), true.into());
        described.meta = Some(MetaObject([mark].into_iter().collect()));
    }
    described
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_resources()
                .enable_prompts()
                .build(),
        )
        .with_server_info(Implementation::new("fgd", VERSION))
        .with_instructions(self.profile.instructions())
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.profile
                .tools()
                .map(|tool| describe(tool, self.profile))
                .collect(),
        ))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments =
            serde_json::to_string(&call.arguments.unwrap_or_default()).unwrap_or_default();
        let retry = Retry {
            responses: call.input_responses,
            state: call.request_state,
        };
        let tool = call.name.into_owned();
        let request = match self.request(tool, arguments, retry, &context).await {
            Ok(request) => request,
            Err(question) => return Ok((*question).into()),
        };
        let answer = self.forward(request, &context).await;
        let result = if answer.is_error() {
            CallToolResult::error
        } else {
            CallToolResult::success
        };
        if !answer.active_root.is_empty() {
            self.scope().root = answer.active_root;
        }
        Ok(result(vec![ContentBlock::text(answer.text)]).into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        let overview = Resource::new(OVERVIEW_URI, "overview")
            .with_description("The layout of the active project");
        Ok(ListResourcesResult::with_all_items(vec![
            overview.with_mime_type(JSON_TYPE),
        ]))
    }

    async fn read_resource(
        &self,
        wanted: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if wanted.uri != OVERVIEW_URI {
            return Err(ErrorData::resource_not_found(
                format!("The only resource is {OVERVIEW_URI}."),
                None,
            ));
        }
        let retry = Retry {
            responses: wanted.input_responses,
            state: wanted.request_state,
        };
        let tool = "project_overview".to_owned();
        let mut request = match self.request(tool, String::new(), retry, &context).await {
            Ok(request) => request,
            Err(question) => return Ok((*question).into()),
        };
        request
            .variables
            .insert("FASTGRAPH_FORMAT".into(), "json".into());
        let answer = self.forward(request, &context).await;
        if answer.is_error() {
            return Err(ErrorData::internal_error(answer.text, None));
        }
        Ok(ReadResourceResult::new(vec![
            ResourceContents::text(answer.text, OVERVIEW_URI).with_mime_type(JSON_TYPE),
        ])
        .into())
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(vec![Prompt::new(
            WORKFLOW_PROMPT,
            Some("When to use which tool"),
            None,
        )]))
    }

    async fn get_prompt(
        &self,
        wanted: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        if wanted.name != WORKFLOW_PROMPT {
            return Err(ErrorData::invalid_params(
                format!("The only prompt is {WORKFLOW_PROMPT}."),
                None,
            ));
        }
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(
            Role::User,
            self.profile.instructions(),
        )])
        .into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.forget().await;
    }
}
