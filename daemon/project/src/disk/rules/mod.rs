//! Decides what is indexed. From strongest to weakest: secrets and worktrees, `.fastgraphignore`,
//! `.ignore` and `.gitignore` (the deepest first), and the defaults.

mod defaults;
mod patterns;
mod secrets;

use std::path::Path;
use std::sync::Arc;

use fgd_facts::path;
use fgd_graph::Languages;

pub(crate) use self::defaults::{Signs, is_never_source};
use self::patterns::{Patterns, Ruling, from_fastgraph_syntax, ways_to_includes};
pub(crate) use self::secrets::{is_credential_folder, is_secret};
use super::roots;
use super::stamp::Sentinels;
use super::text::read_text;

/// The rules for the entries of one folder. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Rules {
    own: Patterns,
    ways: Patterns,
    layers: Option<Arc<Layer>>,
    pub signs: Signs,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Open,
    /// The folder is ignored: only what an include rule names is kept.
    IncludesOnly,
    Closed,
}

/// One ignore file, and those that it takes precedence over.
struct Layer {
    patterns: Patterns,
    base: Base,
    /// Its include rules beat the defaults. Those of git's files do not: `!*/` is common there.
    is_emphatic: bool,
    outer: Option<Arc<Layer>>,
}

/// Where an ignore file's patterns start from.
enum Base {
    /// A folder in the project, by the length of its path with the final `/`.
    Inside(usize),
    /// A folder above the root, by the root's path from there.
    Above(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Kept,
    /// Named by an include rule. `against_outer` when the ignore files above would have left it
    /// out.
    Included {
        against_outer: bool,
    },
    /// An ignored folder on the way to something included.
    Passage,
    Ignored,
}

/// Whether a change to an entry of this name can change the rules of its folder.
pub(crate) fn is_rule_file(name: &str) -> bool {
    matches!(name, ".gitignore" | ".ignore" | ".fastgraphignore" | ".git")
}

impl Rules {
    /// The rules that hold before the root is entered, with the files that they were read from.
    pub fn outside(root: &Path) -> (Rules, Sentinels) {
        let mut sentinels = Sentinels::default();
        let mut read = |path: &Path| {
            sentinels.add(path);
            read_text(path)
        };
        let mut own = from_fastgraph_syntax(
            &read(&root.join(".fastgraph/.fastgraphignore")).unwrap_or_default(),
        );
        own.extend(read_text(&root.join(".fastgraphignore")));
        let mut rules = Rules {
            ways: Patterns::new(&ways_to_includes(&own)),
            own: Patterns::new(&own),
            layers: None,
            signs: Signs::empty(),
            mode: Mode::Open,
        };
        let Some(top) = roots::repository_of(root) else {
            return (rules, sentinels);
        };
        let mut files = vec![(top, roots::common_git_folder(top).join("info/exclude"))];
        let above: Vec<_> = root
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top))
            .collect();
        files.extend(
            above
                .into_iter()
                .rev()
                .map(|folder| (folder, folder.join(".gitignore"))),
        );
        for (folder, file) in files {
            let (Some(text), Some(way)) = (read(&file), roots::relative(folder, root)) else {
                continue;
            };
            let patterns = Patterns::new(&text);
            // A root that its repository ignores was named on purpose, and those rules are not
            // about it.
            let is_ignored = |step: &str| {
                !step.is_empty() && patterns.ruling(step, true) == Some(Ruling::Ignore)
            };
            if !path::ancestors(&way).chain([&*way]).any(is_ignored) {
                rules.push(
                    patterns,
                    if way.is_empty() {
                        Base::Inside(0)
                    } else {
                        Base::Above(way)
                    },
                    false,
                );
            }
        }
        (rules, sentinels)
    }

    /// The rules inside `folder`, given these from outside it, their verdict on it, and the signs
    /// of its entries.
    pub fn enter(&self, root: &Path, folder: &str, verdict: Verdict, signs: Signs) -> Rules {
        let mut rules = Rules {
            signs,
            mode: Mode::Open,
            ..self.clone()
        };
        match verdict {
            _ if folder.is_empty() => {}
            _ if signs.contains(Signs::GIT_FILE) && roots::is_worktree(&root.join(folder)) => {
                rules.mode = Mode::Closed
            }
            Verdict::Included {
                against_outer: true,
            } => rules.layers = None,
            Verdict::Included {
                against_outer: false,
            } => {}
            Verdict::Kept if !defaults::is_output(folder, signs) => {}
            Verdict::Kept | Verdict::Passage => rules.mode = Mode::IncludesOnly,
            Verdict::Ignored => rules.mode = Mode::Closed,
        }
        for (sign, name) in [(Signs::GITIGNORE, ".gitignore"), (Signs::IGNORE, ".ignore")] {
            if rules.is_open()
                && signs.contains(sign)
                && let Some(text) = read_text(&root.join(folder).join(name))
            {
                let base = Base::Inside(folder.len() + usize::from(!folder.is_empty()));
                rules.push(Patterns::new(&text), base, sign == Signs::IGNORE);
            }
        }
        rules
    }

    /// Whether the folder itself is kept.
    pub fn is_open(&self) -> bool {
        self.mode == Mode::Open
    }

    /// The verdict on an entry of this folder, by its path from the root.
    pub fn judge(&self, path: &str, is_folder: bool) -> Verdict {
        let name = path::file_name(path);
        let is_secret = if is_folder {
            is_credential_folder(name)
        } else {
            secrets::is_secret_file(path)
        };
        if is_secret || defaults::is_store(name) || self.mode == Mode::Closed {
            return Verdict::Ignored;
        }
        let outer = if self.is_open() {
            self.outer_ruling(path, is_folder)
        } else {
            Some((Ruling::Ignore, false))
        };
        let against_outer = matches!(outer, Some((Ruling::Ignore, _)));
        let by_default = || match is_folder {
            true => defaults::ignores_folder(path, self.signs),
            false => defaults::ignores_file(name),
        };
        match (self.own.ruling(path, is_folder), outer) {
            (Some(Ruling::Include), _) | (None, Some((Ruling::Include, true))) => {
                Verdict::Included { against_outer }
            }
            (None, _) if !against_outer && !by_default() => Verdict::Kept,
            _ if is_folder && self.ways.ruling(path, true).is_some() => Verdict::Passage,
            _ => Verdict::Ignored,
        }
    }

    fn outer_ruling(&self, path: &str, is_folder: bool) -> Option<(Ruling, bool)> {
        std::iter::successors(self.layers.as_deref(), |layer| layer.outer.as_deref()).find_map(
            |layer| {
                let ruling = match &layer.base {
                    Base::Inside(length) => layer.patterns.ruling(&path[*length..], is_folder),
                    Base::Above(way) => layer.patterns.ruling(&format!("{way}/{path}"), is_folder),
                };
                Some((ruling?, layer.is_emphatic))
            },
        )
    }

    fn push(&mut self, patterns: Patterns, base: Base, is_emphatic: bool) {
        self.layers = Some(Arc::new(Layer {
            patterns,
            base,
            is_emphatic,
            outer: self.layers.take(),
        }));
    }
}

/// The signs of a folder as it is on disk now.
pub(crate) fn signs_of(folder: &Path, languages: Languages) -> Signs {
    let sign = |entry: std::fs::DirEntry| {
        Some(Signs::of_entry(
            entry.file_name().to_str()?,
            entry.file_type().ok()?.is_dir(),
            languages,
        ))
    };
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(sign)
        .collect()
}

/// Whether the rules keep one path, which need not exist. It reads the folders on the way, and no
/// others.
pub(crate) fn keeps(root: &Path, path: &str, is_folder: bool, languages: Languages) -> bool {
    let innermost = if is_folder { path } else { path::parent(path) };
    let mut folders: Vec<&str> = [innermost]
        .into_iter()
        .chain(path::ancestors(innermost))
        .collect();
    folders.dedup();
    let rules = folders
        .into_iter()
        .rev()
        .fold(Rules::outside(root).0, |rules, folder| {
            let verdict = if folder.is_empty() {
                Verdict::Kept
            } else {
                rules.judge(folder, true)
            };
            let signs = if verdict == Verdict::Ignored {
                Signs::empty()
            } else {
                signs_of(&root.join(folder), languages)
            };
            rules.enter(root, folder, verdict, signs)
        });
    if is_folder {
        rules.is_open()
    } else {
        rules.judge(path, false) != Verdict::Ignored
    }
}
