use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{Run, scratch_folder};

/// A folder of source files that is deleted when dropped. Its parent is scratch space too.
pub struct Project {
    _folder: TempDir,
    root: PathBuf,
}

impl Project {
    /// From pairs of path and content.
    pub fn new(files: &[(&str, &str)]) -> Project {
        let (folder, path) = scratch_folder();
        let project = Project {
            _folder: folder,
            root: path.join("project"),
        };
        fs::create_dir(&project.root).unwrap();
        files
            .iter()
            .for_each(|(path, text)| project.write(path, text));
        project
    }

    /// From one text in which a line `//- path` starts each file.
    pub fn from_fixture(fixture: &str) -> Project {
        let files = fixture
            .split("//- ")
            .skip(1)
            .map(|file| file.split_once('\n').unwrap_or((file, "")));
        Project::new(
            &files
                .map(|(path, text)| (path.trim(), text))
                .collect::<Vec<_>>(),
        )
    }

    /// A small Python project: `checkout` in app.py calls `total` in shop/cart.py, and a test calls
    /// `checkout`.
    pub fn shop() -> Project {
        Project::new(&[
            ("shop/__init__.py", ""),
            ("shop/cart.py", "def total():\n    return 1\n"),
            (
                "app.py",
                "from shop.cart import total\n\ndef checkout():\n    return total()\n",
            ),
            (
                "tests/test_app.py",
                "from app import checkout\n\ndef test_checkout():\n    assert checkout()\n",
            ),
        ])
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The root, for a command line or a JSON argument.
    pub fn root_str(&self) -> &str {
        self.root.to_str().unwrap()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Creates folders as needed.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.with_parent(path), content).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces the first `old`, which must be there.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.with_parent(to)).unwrap();
    }

    /// Removes a file or a whole folder.
    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        }
        .unwrap();
    }

    /// Runs git in the root, untouched by the user's configuration. It must succeed.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(&self.root).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env(
            "GIT_CONFIG_GLOBAL",
            self.root.with_file_name("no-gitconfig"),
        );
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            git.env_remove(name);
        }
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "init.defaultBranch=main",
        ]);
        let run = Run::of(git.args(arguments));
        assert_eq!(run.code, Some(0), "git {arguments:?}: {run:?}");
        run.stdout
    }

    /// Commits everything, making the root a repository on `main` first if it is none.
    pub fn commit(&self, message: &str) {
        if !self.path(".git").exists() {
            self.git(&["init", "-q"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    fn with_parent(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
