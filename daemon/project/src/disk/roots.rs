//! Which folders can be a project's root, and how they relate to git.

use std::path::{Component, Path, PathBuf};

use super::rules::is_credential_folder;
use super::text::read_text;
use crate::ProjectError;

/// Refused with everything below them.
#[rustfmt::skip]
const SYSTEM_TREES: &[&str] = &[
    "/bin", "/boot", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr/bin", "/usr/sbin", "/run/secrets",
    "/System", "/private/etc", r"C:\Windows",
];

/// Refused themselves, though projects live below them.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/dev", "/home", "/media", "/mnt", "/opt", "/root", "/run", "/srv", "/tmp", "/usr", "/usr/lib", "/usr/local",
    "/usr/share", "/var", "/var/lib", "/var/log", "/var/tmp", "/Applications", "/Library", "/Users", "/Volumes",
    "/private", "/private/tmp", "/private/var", r"C:\Users", r"C:\Program Files", r"C:\Program Files (x86)",
    r"C:\ProgramData",
];

/// Where applications keep settings and tokens, relative to the home directory.
const SETTINGS_FOLDERS: &[&str] = &[
    ".config",
    ".local",
    ".local/share",
    ".docker",
    "Library",
    "AppData",
];

/// The one spelling of a folder that is given as an absolute path, a path from `~`, or a `file:`
/// URI.
pub(crate) fn canonical(given: &Path) -> Result<PathBuf, ProjectError> {
    let path = as_path(given);
    if !path.is_absolute() {
        let what = if is_unexpanded(given) {
            UNEXPANDED
        } else {
            "not an absolute path"
        };
        return Err(ProjectError::Refused { root: path, what });
    }
    dunce::canonicalize(&path).map_err(|error| match is_unexpanded(given) {
        true => ProjectError::Refused {
            root: path,
            what: UNEXPANDED,
        },
        false => ProjectError::of_root(path, &error),
    })
}

const UNEXPANDED: &str = "a path with a variable that the client did not expand";

fn is_unexpanded(given: &Path) -> bool {
    given.to_string_lossy().contains("${")
}

fn as_path(given: &Path) -> PathBuf {
    let uri = given.to_str().filter(|text| text.starts_with("file:"));
    let from_uri = uri.and_then(|uri| url::Url::parse(uri).ok()?.to_file_path().ok());
    let from_home = || {
        given
            .strip_prefix("~")
            .ok()
            .and_then(|rest| Some(home()?.join(rest)))
    };
    from_uri
        .or_else(from_home)
        .unwrap_or_else(|| given.to_owned())
}

/// Refuses a canonical path that must never be indexed.
pub(crate) fn check(root: &Path) -> Result<(), ProjectError> {
    if !root.is_dir() {
        return Err(ProjectError::NotAFolder(root.to_owned()));
    }
    refusal(root).map_or(Ok(()), |what| {
        Err(ProjectError::Refused {
            root: root.to_owned(),
            what,
        })
    })
}

fn refusal(root: &Path) -> Option<&'static str> {
    let home = home();
    let is_settings = |home: &PathBuf| {
        SETTINGS_FOLDERS
            .iter()
            .any(|folder| root == home.join(folder))
    };
    let holds_credentials =
        |part: Component<'_>| part.as_os_str().to_str().is_some_and(is_credential_folder);
    if root.parent().is_none() {
        Some("the root of a drive")
    } else if home.as_deref() == Some(root) {
        Some("the home directory")
    } else if home.as_ref().is_some_and(|home| home.starts_with(root)) {
        Some("above the home directory")
    } else if root.components().any(holds_credentials) || home.as_ref().is_some_and(is_settings) {
        Some("a folder that holds credentials")
    } else if SYSTEM_TREES.iter().any(|tree| root.starts_with(tree))
        || SYSTEM_FOLDERS
            .iter()
            .any(|folder| root == Path::new(folder))
    {
        Some("a system folder")
    } else if root.to_str().is_none() {
        Some("a path that is not valid Unicode")
    } else {
        None
    }
}

fn home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| dunce::canonicalize(&home).unwrap_or(home))
}

/// The root of the repository that holds `folder`, or `folder` itself when there is none. A
/// repository in a folder that is never a root, such as dotfiles in the home directory, does not
/// count.
pub fn repository_around(folder: &Path) -> PathBuf {
    let folder = canonical(folder).unwrap_or_else(|_| as_path(folder));
    repository_of(&folder).unwrap_or(&folder).to_owned()
}

/// If `path` leads into a worktree inside the repository around `folder`: that worktree, and the
/// rest of the path. A relative path starts from `folder` or from the repository's top.
pub fn nested_worktree(folder: &Path, path: &str) -> Option<(PathBuf, String)> {
    let top = repository_around(folder);
    [as_path(folder), top.clone()].iter().find_map(|base| {
        let place = without_dots(&base.join(path));
        let checkout = repository_of(&place)?;
        let worktree = dunce::canonicalize(checkout).ok()?;
        let is_nested = worktree != top && worktree.starts_with(&top) && is_worktree(&worktree);
        is_nested.then_some((worktree, relative(checkout, &place)?))
    })
}

pub(crate) fn repository_of(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|ancestor| is_repository(ancestor))
        .filter(|top| refusal(top).is_none())
}

pub(crate) fn is_repository(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

/// Whether `folder` is a checkout that `git worktree add` made, as opposed to a clone or a
/// submodule.
pub(crate) fn is_worktree(folder: &Path) -> bool {
    linked_git_folder(folder).is_some_and(|linked| owner_of_worktree(&linked).is_some())
}

/// The git folder of the checkout at `top`, which holds its index.
pub(crate) fn git_folder(top: &Path) -> PathBuf {
    linked_git_folder(top).unwrap_or_else(|| top.join(".git"))
}

/// The git folder that all worktrees of the repository checked out at `top` share.
pub(crate) fn common_git_folder(top: &Path) -> PathBuf {
    let Some(linked) = linked_git_folder(top) else {
        return top.join(".git");
    };
    let common = owner_of_worktree(&linked).unwrap_or(&linked);
    dunce::canonicalize(common).unwrap_or_else(|_| common.to_owned())
}

/// What is the same for one folder in every worktree of its repository.
pub(crate) fn family(root: &Path) -> Option<String> {
    let top = repository_of(root)?;
    Some(
        common_git_folder(top)
            .join(root.strip_prefix(top).ok()?)
            .to_string_lossy()
            .into_owned(),
    )
}

fn linked_git_folder(top: &Path) -> Option<PathBuf> {
    Some(
        top.join(
            read_text(&top.join(".git"))?
                .strip_prefix("gitdir:")?
                .trim(),
        ),
    )
}

fn owner_of_worktree(git_folder: &Path) -> Option<&Path> {
    git_folder
        .parent()
        .filter(|parent| parent.ends_with("worktrees"))?
        .parent()
}

/// `path` below `root`, with `/` between its parts.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    Some(
        path.strip_prefix(root)
            .ok()?
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
    )
}

/// Works out `..` without asking the disk.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn system_folders_are_refused_and_the_usual_places_of_projects_are_not() {
        for root in [
            "/",
            "/etc",
            "/etc/nginx",
            "/usr",
            "/var",
            "/proc/1",
            "/tmp",
            "/data/.aws/config",
        ] {
            assert!(refusal(Path::new(root)).is_some(), "{root}");
        }
        for root in [
            "/usr/src/app",
            "/var/www/site",
            "/opt/shop",
            "/tmp/checkout",
            "/etcd",
        ] {
            assert_eq!(refusal(Path::new(root)), None, "{root}");
        }
    }
}
