//! The folders that the client says it works in.
#![expect(
    deprecated,
    reason = "the newest MCP revision drops roots, and clients on the earlier ones send them"
)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::sync::Mutex;
use url::Url;

/// Some clients declare roots and never answer.
const PATIENCE: Duration = Duration::from_secs(1);

/// The chosen root, asked for once.
#[derive(Default)]
pub(crate) struct ClientRoots(Mutex<Option<String>>);

impl ClientRoots {
    /// The root that holds the working directory, else the first. Empty when the client has none.
    pub(crate) async fn choose(
        &self,
        context: &RequestContext<RoleServer>,
        working_directory: &str,
    ) -> String {
        let mut chosen = self.0.lock().await;
        if let Some(root) = &*chosen {
            return root.clone();
        }
        let folders = ask(context).await.unwrap_or_default();
        let around = folders
            .iter()
            .find(|folder| Path::new(working_directory).starts_with(folder));
        let root = around
            .or(folders.first())
            .map(|folder| folder.to_string_lossy().into_owned());
        chosen.insert(root.unwrap_or_default()).clone()
    }

    pub(crate) async fn forget(&self) {
        self.0.lock().await.take();
    }
}

async fn ask(context: &RequestContext<RoleServer>) -> Option<Vec<PathBuf>> {
    context.client_capabilities()?.roots.as_ref()?;
    let listed = tokio::time::timeout(PATIENCE, context.peer.list_roots())
        .await
        .ok()?
        .ok()?;
    Some(
        listed
            .roots
            .iter()
            .filter_map(|root| folder_of(&root.uri))
            .collect(),
    )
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
