//! The folders that the client says it works in.
//!
//! Up to revision 2025-11-25 the server asks with a request of its own, and the client announces
//! changes. From 2026-07-28 there is neither: each call is sent back with the question, and the
//! client repeats the call with the answer.
#![expect(
    deprecated,
    reason = "roots are deprecated, yet they alone tell that a client has entered a worktree"
)]

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    InputRequest, InputRequests, InputRequiredResult, InputResponses, ListRootsRequest,
    ListRootsResult,
};
use rmcp::service::{RequestContext, ServiceError};
use tokio::sync::Mutex;
use tokio::time::timeout;
use url::Url;

/// Some clients declare roots and never answer.
const PATIENCE: Duration = Duration::from_secs(1);
/// Names the question in an `input_required` result, and the answer in the repeated call.
const QUESTION_KEY: &str = "roots";

type Context = RequestContext<RoleServer>;

/// What a call carries when the client repeats it after an `input_required` result.
pub(crate) struct Retry {
    pub responses: Option<InputResponses>,
    pub state: Option<String>,
}

#[derive(Default)]
pub(crate) struct ClientRoots(Mutex<Listing>);

/// Where the server's own `roots/list` request stands.
#[derive(Default)]
enum Listing {
    #[default]
    Unasked,
    Pending(Pin<Box<dyn Future<Output = Result<ListRootsResult, ServiceError>> + Send>>),
    Known(Vec<PathBuf>),
}

impl ClientRoots {
    /// The client's folders, or the result that asks it for them.
    pub(crate) async fn folders(
        &self,
        context: &Context,
        retry: Retry,
    ) -> Result<Vec<PathBuf>, Box<InputRequiredResult>> {
        let has_roots = context
            .client_capabilities()
            .is_some_and(|capabilities| capabilities.roots.is_some());
        if !has_roots {
            return Ok(Vec::new());
        }
        let revision = context.protocol_version();
        if revision.is_none_or(|revision| revision.has_initialize()) {
            Ok(self.listed(context).await)
        } else {
            answered_in(retry)
        }
    }

    pub(crate) async fn forget(&self) {
        *self.0.lock().await = Listing::Unasked;
    }

    /// Only the call that asks waits. A late reply serves the calls that come after it.
    async fn listed(&self, context: &Context) -> Vec<PathBuf> {
        let mut listing = self.0.lock().await;
        let mut patience = Duration::ZERO;
        if matches!(*listing, Listing::Unasked) {
            let peer = context.peer.clone();
            *listing = Listing::Pending(Box::pin(async move { peer.list_roots().await }));
            patience = PATIENCE;
        }
        if let Listing::Pending(reply) = &mut *listing
            && let Ok(reply) = timeout(patience, reply).await
        {
            *listing = match reply {
                Ok(listed) => Listing::Known(folders_in(&listed)),
                Err(_) => Listing::Unasked,
            };
        }
        match &*listing {
            Listing::Known(folders) => folders.clone(),
            _ => Vec::new(),
        }
    }
}

/// The folder that holds the working directory, else the first.
pub(crate) fn choose<'f>(folders: &'f [PathBuf], working_directory: &str) -> Option<&'f PathBuf> {
    folders
        .iter()
        .find(|folder| Path::new(working_directory).starts_with(folder))
        .or(folders.first())
}

fn answered_in(retry: Retry) -> Result<Vec<PathBuf>, Box<InputRequiredResult>> {
    if retry.responses.is_none() && retry.state.is_none() {
        let question = InputRequest::ListRoots(ListRootsRequest::default());
        let questions = InputRequests::from([(QUESTION_KEY.to_owned(), question)]);
        // The state comes back even from a client that has no answer, so that it is asked once.
        let state = QUESTION_KEY.to_owned();
        return Err(InputRequiredResult::new(Some(questions), Some(state)).into());
    }
    let answer = retry.responses.unwrap_or_default().remove(QUESTION_KEY);
    let listed = answer.and_then(|answer| serde_json::from_value(answer).ok());
    Ok(listed.as_ref().map(folders_in).unwrap_or_default())
}

fn folders_in(listed: &ListRootsResult) -> Vec<PathBuf> {
    let uris = listed.roots.iter().map(|root| root.uri.as_str());
    uris.filter_map(folder_of).collect()
}

/// The protocol asks for a `file:` URI; some clients send a plain path.
fn folder_of(uri: &str) -> Option<PathBuf> {
    if Path::new(uri).is_absolute() {
        return Some(uri.into());
    }
    Url::parse(uri)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}
