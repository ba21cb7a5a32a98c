//! Where the two programs will still be after a cache is cleared or a package is upgraded. Clients'
//! entries, hooks and the service name that place.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fgd_client::{Home, UserFolders, modified_ms, sibling_program};
use fgd_proto::VERSION;

const PROGRAMS: [&str; 2] = ["fgd", "fgd-mcp"];
/// The prefixes of the cache folders of npx, uvx, pnpm and bunx, which may be deleted at any time.
const CACHE_FOLDERS: [&str; 6] = [
    "_npx",
    "archive-v",
    "environments-v",
    "dlx",
    ".pnpm",
    "bunx-",
];

pub struct Installation {
    folder: PathBuf,
    /// The running programs will not last, so `folder` is for a copy of them.
    is_copy: bool,
}

impl Installation {
    /// Writes nothing.
    pub fn locate(home: &Home) -> anyhow::Result<Installation> {
        let user = UserFolders::from_environment()?;
        let running = std::env::current_exe()?;
        // A link on PATH, such as Homebrew's or pipx's, is pointed at each new version.
        let linked = search_path().filter(|folder| holds(folder, &running));
        let lasting = linked
            .chain(running.parent().map(Path::to_owned))
            .find(|folder| is_lasting(folder, &user));
        Ok(Installation {
            is_copy: lasting.is_none(),
            folder: lasting.unwrap_or_else(|| copy_folder(home)),
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        program_in(&self.folder, name)
    }

    pub fn is_on_path(&self) -> bool {
        let first = search_path().find(|folder| program_in(folder, "fgd").is_file());
        first.as_ref() == Some(&self.folder)
    }

    /// Makes sure that both programs are in the folder, and returns it if they had to be copied.
    pub fn complete(&self) -> anyhow::Result<Option<&Path>> {
        ensure!(
            sibling_program("fgd-mcp").is_absolute(),
            "fgd-mcp is not beside fgd. Install both programs in one folder."
        );
        let is_current =
            |name| modified_ms(&self.program(name)) == modified_ms(&sibling_program(name));
        if !self.is_copy || PROGRAMS.into_iter().all(is_current) {
            return Ok(None);
        }
        for name in PROGRAMS {
            let copy = self.program(name);
            copy_program(&sibling_program(name), &copy)
                .with_context(|| format!("cannot write {}", copy.display()))?;
        }
        Ok(Some(&self.folder))
    }
}

/// Renews the copy, if there is one and the running package is a later build.
pub fn renew_copy(home: &Home) -> anyhow::Result<()> {
    let copy = program_in(&copy_folder(home), "fgd");
    if copy.exists() && modified_ms(&copy) < modified_ms(&sibling_program("fgd")) {
        Installation::locate(home)?.complete()?;
    }
    Ok(())
}

pub fn copy_folder(home: &Home) -> PathBuf {
    home.data.join("bin")
}

fn program_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{EXE_SUFFIX}"))
}

/// The folders of `PATH` that mean the same wherever a program is started.
pub fn search_path() -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = std::env::split_paths(&path).collect();
    folders.into_iter().filter(|folder| folder.is_absolute())
}

/// Whether both programs in `folder` are, or link to, those of the `running` installation.
fn holds(folder: &Path, running: &Path) -> bool {
    let own_folder = running.parent().unwrap_or(running);
    let target = |folder, name| fs::canonicalize(program_in(folder, name)).ok();
    PROGRAMS.into_iter().all(|name| {
        target(folder, name).is_some_and(|found| Some(found) == target(own_folder, name))
    })
}

/// False in a cache, and in a folder that the next version will not share, such as
/// `Cellar/fgd/0.1.0/bin`.
fn is_lasting(folder: &Path, user: &UserFolders) -> bool {
    // On Windows that folder holds installed programs too.
    let in_users_cache = !cfg!(windows) && folder.starts_with(&user.local);
    let in_pipx_cache = folder
        .ancestors()
        .any(|above| above.ends_with("pipx/.cache") || above.ends_with("pipx/Cache"));
    let has_passing_name = folder.iter().filter_map(|name| name.to_str()).any(|name| {
        name.contains(VERSION) || CACHE_FOLDERS.iter().any(|start| name.starts_with(start))
    });
    !(in_users_cache || in_pipx_cache || has_passing_name)
}

/// Copies atomically, and keeps the modification time, by which clients and the cache know a build.
fn copy_program(original: &Path, copy: &Path) -> io::Result<()> {
    let folder = copy.parent().unwrap_or(copy);
    fgd_client::os::create_private_folder(folder)?;
    let mut source = File::open(original)?;
    let metadata = source.metadata()?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut source, draft.as_file_mut())?;
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().set_modified(metadata.modified()?)?;
    if cfg!(windows) && copy.exists() {
        // A running program cannot be replaced there, but it can be renamed.
        fs::rename(copy, copy.with_added_extension("old"))?;
    }
    Ok(draft.into_temp_path().persist(copy)?)
}
