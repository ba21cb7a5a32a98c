//! `fgd ui`: has the daemon listen on loopback, and opens its page.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use fgd_client::Home;
use fgd_project::repository_around;
use fgd_proto::reports::Address;
use fgd_proto::rpc::OpenPageRequest;

use super::output::{self, say};
use super::session::Session;

pub fn open(session: &Session, port: u16, in_browser: bool) -> anyhow::Result<()> {
    let root = project(session)?;
    let request = OpenPageRequest { port: port.into() };
    let mut address: Address = serde_json::from_str(
        &session
            .request(|mut rpc| async move { rpc.open_page(request).await })?
            .text,
    )?;
    if let Some(root) = root {
        address.start_in(&root);
    }
    if session.json {
        return say!("{}", serde_json::to_string(&address)?);
    }
    say!(
        "Page   {}\nMCP    {}\nToken  {}",
        address.page_url,
        address.mcp_url,
        address.token
    )?;
    if in_browser
        && io::stdout().is_terminal()
        && let Err(error) = start_browser(&address.page_url, &session.home)
    {
        output::notice(format_args!(
            "No browser could be started ({error}). Open the page's address in one."
        ));
    }
    Ok(())
}

/// Every user of the machine can read a browser's command line. So the browser gets a file that
/// only this user can read, which sends it on to the address with the token.
fn start_browser(page_url: &str, home: &Home) -> io::Result<()> {
    let file = home.run.join("page.html");
    let mut draft = tempfile::NamedTempFile::new_in(&home.run)?;
    // The address is percent-encoded, so it holds nothing that HTML gives a meaning.
    writeln!(
        draft,
        r#"<!doctype html><title>fgd</title><meta http-equiv="refresh" content="0;url={page_url}">"#
    )?;
    draft.persist(&file)?;
    open::that_detached(file)
}

/// The folder that was named, or the repository around the working directory. Elsewhere the page
/// lists the projects.
fn project(session: &Session) -> anyhow::Result<Option<PathBuf>> {
    let scope = session.scope();
    let folder = match scope.root.as_str() {
        "" => Some(repository_around(Path::new(&scope.working_directory)))
            .filter(|root| root.join(".git").exists()),
        named => Some(named.into()),
    };
    let Some(folder) = folder else {
        return Ok(None);
    };
    let arguments = serde_json::json!({"root": folder.to_string_lossy()});
    Ok(Some(
        Path::new(
            &session
                .call("activate_project", arguments.to_string())?
                .active_root,
        )
        .components()
        .collect(),
    ))
}
