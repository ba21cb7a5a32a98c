//! Tests that need to reach inside: the whole snapshot, or a language that misbehaves. The rest are
//! end to end.

mod faults;
mod git_rules;
mod polling;
mod random_edits;
mod rules;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Dirs, Options, Projects, View, Wait};

/// A project's folder beside a home for fgd.
struct Scratch {
    folder: tempfile::TempDir,
    root: PathBuf,
}

impl Scratch {
    fn new() -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        Scratch { folder, root }
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Runs git in the root, and returns what it printed.
    fn git(&self, arguments: &[&str]) -> String {
        let mut git = std::process::Command::new("git");
        let output = git
            .current_dir(&self.root)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn open(&self, home: &str, options: Options) -> Projects {
        Projects::open(dirs(&self.folder.path().join(home)), options)
    }
}

fn dirs(home: &Path) -> Dirs {
    Dirs {
        cache: home.join("cache"),
        data: home.join("data"),
    }
}

fn view(projects: &Projects, root: &Path) -> View {
    projects
        .open_project(root)
        .unwrap()
        .project
        .fresh(&Wait::FOREVER)
        .unwrap()
}
