//! Decides what becomes of each file. From strongest to weakest: secrets and worktrees,
//! `.fastgraphignore`, `.ignore`, git's rules, and the defaults.

mod defaults;
mod layers;
mod patterns;
mod repository;
mod secrets;

use std::path::Path;
use std::sync::Arc;

use fgd_facts::path;
use fgd_graph::Languages;

use self::defaults::FolderKind;
pub(crate) use self::defaults::{Signs, is_never_source};
use self::layers::{Base, Layers};
use self::patterns::{Patterns, Ruling, from_fastgraph_syntax, ways_to_includes};
pub(crate) use self::repository::Repository;
pub(crate) use self::secrets::{is_credential_folder, is_secret};
use super::roots;
use super::stamp::Sentinels;
use super::text::read_text;

/// What becomes of a file. For a folder, the most that becomes of a file in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Treatment {
    /// Never read or named, as grep would not: a secret, or what git ignores.
    Ignored,
    /// Not read, and answers say so: other people's code, a tool's output, or what the user left
    /// out for fgd alone.
    PassedOver,
    /// Searched for whole words, but neither in the graph nor in ranked search.
    TextOnly,
    Indexed,
}

/// The rules for the entries of one folder. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Rules {
    /// The `.fastgraphignore` files.
    own: Patterns,
    /// The folders on the way to what `own` includes.
    ways: Patterns,
    dot_ignore: Layers,
    git_ignore: Layers,
    /// The innermost repository, and where it is checked out.
    repository: Option<(Arc<Repository>, Base)>,
    ceiling: Ceiling,
    /// Not even an include rule reaches into the folder.
    is_closed: bool,
    /// The folder's own.
    pub treatment: Treatment,
    pub signs: Signs,
}

/// The best treatment that is left for a path, by whether git tracks it.
#[derive(Clone, Copy)]
struct Ceiling {
    tracked: Treatment,
    untracked: Treatment,
}

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub treatment: Treatment,
    ceiling: Ceiling,
    /// An include rule names it, which overrules the signs inside it.
    is_included: bool,
    /// It is included though the ignore files above leave it out, so they end here.
    drops_ignore_files: bool,
    /// A folder on the way to something included.
    is_passage: bool,
}

impl Ceiling {
    const OPEN: Ceiling = Ceiling::both(Treatment::Indexed);
    /// Output that was committed is part of the project, though no source.
    const OUTPUT: Ceiling = Ceiling {
        tracked: Treatment::TextOnly,
        untracked: Treatment::PassedOver,
    };

    const fn both(treatment: Treatment) -> Ceiling {
        Ceiling {
            tracked: treatment,
            untracked: treatment,
        }
    }

    fn lower_to(&mut self, other: Ceiling) {
        self.tracked = self.tracked.min(other.tracked);
        self.untracked = self.untracked.min(other.untracked);
    }
}

impl Verdict {
    pub const ROOT: Verdict = Verdict {
        is_included: true,
        ..Verdict::plain(Treatment::Indexed)
    };

    const fn plain(treatment: Treatment) -> Verdict {
        Verdict {
            treatment,
            ceiling: Ceiling::both(treatment),
            is_included: false,
            drops_ignore_files: false,
            is_passage: false,
        }
    }

    /// Whether a folder with this verdict is listed.
    pub fn is_entered(self) -> bool {
        self.treatment >= Treatment::TextOnly || self.is_passage
    }
}

/// Whether a change to an entry of this name can change the rules of its folder.
pub(crate) fn is_rule_file(name: &str) -> bool {
    matches!(name, ".gitignore" | ".ignore" | ".fastgraphignore" | ".git")
}

impl Rules {
    /// The rules that hold before the root is entered, with the files that they were read from.
    pub fn outside(root: &Path) -> (Rules, Sentinels) {
        let mut sentinels = Sentinels::default();
        let fastgraphs_file = root.join(".fastgraph/.fastgraphignore");
        sentinels.add(&fastgraphs_file);
        let mut own = from_fastgraph_syntax(&read_text(&fastgraphs_file).unwrap_or_default());
        let own_file = root.join(".fastgraphignore");
        sentinels.add(&own_file);
        own.extend(read_text(&own_file));
        let mut rules = Rules {
            ways: Patterns::new(&ways_to_includes(&own)),
            own: Patterns::new(&own),
            dot_ignore: Layers::default(),
            git_ignore: Layers::default(),
            repository: None,
            ceiling: Ceiling::OPEN,
            is_closed: false,
            treatment: Treatment::Indexed,
            signs: Signs::empty(),
        };
        if let Some(top) = roots::repository_of(root)
            && top != root
        {
            rules.inherit_from_repository(top, root, &mut sentinels);
        }
        (rules, sentinels)
    }

    /// Takes on git's rules for a root below the top of its repository.
    fn inherit_from_repository(&mut self, top: &Path, root: &Path, sentinels: &mut Sentinels) {
        let way_from = |folder| roots::relative(folder, root).unwrap_or_default();
        let repository = Repository::at(top);
        let mut files = vec![(top, repository.excludes.text.clone())];
        let above = root.ancestors().skip(1);
        let above: Vec<_> = above.take_while(|step| step.starts_with(top)).collect();
        for folder in above.into_iter().rev() {
            let file = folder.join(".gitignore");
            sentinels.add(&file);
            files.extend(read_text(&file).map(|text| (folder, text)));
        }
        self.repository = Some((repository, Base::Above(way_from(top).into())));
        for (folder, text) in files {
            let way = way_from(folder);
            let patterns = self.git_patterns(&text);
            // A root that its repository ignores was named on purpose, and those rules are not
            // about it.
            let ignores_root = path::ancestors(&way).chain([&*way]).any(|step| {
                !step.is_empty() && patterns.ruling(step, true) == Some(Ruling::Ignore)
            });
            if !ignores_root {
                self.git_ignore.push(patterns, Base::Above(way.into()));
            }
        }
    }

    /// The rules inside `folder`, given these from outside it, their verdict on it, and the signs
    /// of its entries.
    pub fn enter(&self, root: &Path, folder: &str, verdict: Verdict, signs: Signs) -> Rules {
        let place = root.join(folder);
        let mut rules = Rules {
            signs,
            ceiling: verdict.ceiling,
            treatment: verdict.treatment,
            ..self.clone()
        };
        let is_checkout = signs.contains(Signs::GIT);
        let is_nested_worktree = is_checkout && !folder.is_empty() && roots::is_worktree(&place);
        if is_nested_worktree || !verdict.is_entered() {
            rules.is_closed = true;
            rules.treatment = Treatment::Ignored;
            return rules;
        }
        if !verdict.is_included && defaults::is_output(folder, signs) {
            rules.ceiling.lower_to(Ceiling::OUTPUT);
            rules.treatment = self.treatment_under(rules.ceiling, folder);
        }
        if rules.treatment < Treatment::TextOnly {
            return rules;
        }
        if verdict.drops_ignore_files {
            rules.dot_ignore = Layers::default();
            rules.git_ignore = Layers::default();
        }
        if is_checkout {
            rules.enter_repository(Repository::at(&place), folder);
        }
        let read = |sign, name| signs.contains(sign).then(|| read_text(&place.join(name)))?;
        if let Some(text) = read(Signs::GITIGNORE, ".gitignore") {
            let patterns = rules.git_patterns(&text);
            rules.git_ignore.push(patterns, Base::inside(folder));
        }
        if let Some(text) = read(Signs::IGNORE, ".ignore") {
            let patterns = Patterns::new(&text);
            rules.dot_ignore.push(patterns, Base::inside(folder));
        }
        rules
    }

    /// As in git, the rules of an outer repository end where another begins.
    fn enter_repository(&mut self, repository: Arc<Repository>, folder: &str) {
        self.repository = Some((repository.clone(), Base::inside(folder)));
        self.ceiling = Ceiling::both(self.treatment);
        self.git_ignore = Layers::default();
        let excludes = self.git_patterns(&repository.excludes.text);
        self.git_ignore.push(excludes, Base::inside(folder));
    }

    pub fn repository(&self) -> Option<&Arc<Repository>> {
        self.repository.as_ref().map(|(repository, _)| repository)
    }

    /// The verdict on an entry of this folder, by its path from the root.
    pub fn judge(&self, path: &str, is_folder: bool) -> Verdict {
        let name = path::file_name(path);
        let is_secret = if is_folder {
            is_credential_folder(name)
        } else {
            secrets::is_secret_file(path)
        };
        if is_secret || defaults::is_store(name) || self.is_closed {
            return Verdict::plain(Treatment::Ignored);
        }
        let by_own = self.own.ruling(path, is_folder);
        let by_dot_ignore = self.dot_ignore.ruling(path, is_folder);
        let git_ignores = self.git_ignore.ruling(path, is_folder) == Some(Ruling::Ignore);
        let is_left_out = self.treatment < Treatment::TextOnly;
        let is_included = match by_own {
            Some(ruling) => ruling == Ruling::Include,
            None => by_dot_ignore == Some(Ruling::Include) && !is_left_out,
        };
        if is_included {
            let is_ignored = by_dot_ignore.map_or(git_ignores, |ruling| ruling == Ruling::Ignore);
            return Verdict {
                is_included,
                drops_ignore_files: is_ignored || is_left_out,
                ..Verdict::plain(Treatment::Indexed)
            };
        }
        let mut ceiling = self.ceiling;
        ceiling.lower_to(self.default_ceiling(path, is_folder));
        if by_own.or(by_dot_ignore) == Some(Ruling::Ignore) {
            ceiling.lower_to(Ceiling::both(Treatment::PassedOver));
        }
        if git_ignores {
            ceiling.untracked = Treatment::Ignored;
        }
        Verdict {
            ceiling,
            is_passage: is_folder && self.ways.ruling(path, true).is_some(),
            ..Verdict::plain(self.treatment_under(ceiling, path))
        }
    }

    fn default_ceiling(&self, path: &str, is_folder: bool) -> Ceiling {
        if !is_folder {
            return match defaults::is_scrap(path::file_name(path)) {
                true => Ceiling::both(Treatment::TextOnly),
                false => Ceiling::OPEN,
            };
        }
        match defaults::folder_kind(path, self.signs) {
            FolderKind::Source => Ceiling::OPEN,
            FolderKind::Hidden => Ceiling::both(Treatment::TextOnly),
            FolderKind::Output => Ceiling::OUTPUT,
            FolderKind::NamedLikeVendored if self.tracks_own_code_in(path) => Ceiling::OPEN,
            FolderKind::NamedLikeVendored | FolderKind::Dependencies => {
                Ceiling::both(Treatment::PassedOver)
            }
        }
    }

    /// Whether git tracks files in the folder, and none shows that they came from elsewhere.
    fn tracks_own_code_in(&self, folder: &str) -> bool {
        let Some((repository, base)) = &self.repository else {
            return false;
        };
        let folder = base.relative(folder);
        let tracked = repository.tracked_below(&folder);
        !tracked.is_empty()
            && !repository.has_submodule_in(&folder)
            && !tracked.iter().any(|file| defaults::marks_vendored(file))
    }

    fn treatment_under(&self, ceiling: Ceiling, path: &str) -> Treatment {
        if ceiling.tracked != ceiling.untracked
            && let Some((repository, base)) = &self.repository
            && repository.tracks(&base.relative(path))
        {
            return ceiling.tracked;
        }
        ceiling.untracked
    }

    fn git_patterns(&self, text: &str) -> Patterns {
        let repository = self.repository();
        let ignores_case = repository.is_some_and(|repository| repository.excludes.ignores_case);
        Patterns::with_case(text, ignores_case)
    }
}

/// Whether a folder has the name of one that holds dependencies or a tool's output.
pub(crate) fn is_named_like_foreign(folder: &str) -> bool {
    !matches!(
        defaults::folder_kind(folder, Signs::all()),
        FolderKind::Source | FolderKind::Hidden
    )
}

/// The signs of a folder as it is on disk now.
pub(crate) fn signs_of(folder: &Path, languages: Languages) -> Signs {
    let sign = |entry: std::fs::DirEntry| {
        let is_folder = entry.file_type().ok()?.is_dir();
        let name = entry.file_name();
        Some(Signs::of_entry(name.to_str()?, is_folder, languages))
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(sign).collect()
}

/// Whether the rules index one path, which need not exist. It reads the folders on the way, and no
/// others.
pub(crate) fn keeps(root: &Path, path: &str, is_folder: bool, languages: Languages) -> bool {
    let innermost = if is_folder { path } else { path::parent(path) };
    let mut folders = vec![innermost];
    folders.extend(path::ancestors(innermost));
    folders.dedup();
    let (mut rules, _) = Rules::outside(root);
    for folder in folders.into_iter().rev() {
        let verdict = match folder {
            "" => Verdict::ROOT,
            _ => rules.judge(folder, true),
        };
        if !verdict.is_entered() {
            return false;
        }
        let signs = signs_of(&root.join(folder), languages);
        rules = rules.enter(root, folder, verdict, signs);
    }
    let treatment = if is_folder {
        rules.treatment
    } else {
        rules.judge(path, false).treatment
    };
    treatment == Treatment::Indexed
}
