//! Which folder a request is about.

use std::path::{Path, PathBuf};

use fgd_project::{nested_worktree, repository_around};
use fgd_proto::rpc::Scope;
use fgd_toolkit::ToolError;
use serde_json::{Map, Value};

use super::mounts::check_same_view;

const NAME_ONE: &str = "Give the absolute path of a project's folder as `root`.";
/// The tools' arguments that can be a path, or start with one as `shop/cart.py#total` does.
const PATH_ARGUMENTS: [&str; 4] = ["symbol", "target", "path", "anchor"];

/// The connection's folder: its root, else the repository around its working directory.
pub fn of_scope(scope: &Scope) -> Result<PathBuf, ToolError> {
    let folder = connection_folder(scope)?;
    check_same_view(&folder, scope)?;
    Ok(folder)
}

fn connection_folder(scope: &Scope) -> Result<PathBuf, ToolError> {
    let here = Path::new(&scope.working_directory);
    match scope.root.as_str() {
        "" if here.is_absolute() => Ok(repository_around(here)),
        "" => Err(ToolError::invalid(format!(
            "No project is active. {NAME_ONE}"
        ))),
        root => resolve(root, || Ok(here.to_owned())),
    }
}

/// The folder that a call names. A relative one starts from the connection's root, else its working
/// directory.
pub fn of_argument(root: &str, scope: &Scope) -> Result<PathBuf, ToolError> {
    let folder = resolve(root, || {
        if scope.root.is_empty() {
            Ok(scope.working_directory.clone().into())
        } else {
            connection_folder(scope)
        }
    })?;
    check_same_view(&folder, scope)?;
    Ok(folder)
}

/// If an argument is a path into a nested worktree, makes that worktree the call's `folder` and the
/// argument a path from there. Returns whether it did.
pub fn follow_into_worktree(folder: &mut PathBuf, arguments: &mut Map<String, Value>) -> bool {
    for name in PATH_ARGUMENTS {
        if let Some(Value::String(path)) = arguments.get_mut(name)
            && path.contains(std::path::is_separator)
            && let Some((worktree, rest)) = nested_worktree(folder, path)
        {
            *path = if rest.is_empty() { ".".into() } else { rest };
            *folder = worktree;
            return true;
        }
    }
    false
}

fn resolve(
    root: &str,
    base: impl FnOnce() -> Result<PathBuf, ToolError>,
) -> Result<PathBuf, ToolError> {
    let path = Path::new(root);
    let folder = match path.strip_prefix("~") {
        _ if root.starts_with("file:") => return Ok(path.into()),
        _ if path.is_absolute() => path.into(),
        Ok(below) => std::env::home_dir().unwrap_or_default().join(below),
        Err(_) => base()?.join(path),
    };
    let problem = if root.trim().is_empty() {
        "is blank"
    } else if root.contains("${") && !folder.is_dir() {
        "holds a placeholder that the client did not expand"
    } else if !folder.is_absolute() {
        "is relative, and the working directory is not known"
    } else {
        return Ok(folder);
    };
    Err(ToolError::invalid(format!(
        "The root `{root}` {problem}. {NAME_ONE}"
    )))
}
