//! Which packages are the members of a workspace, for npm, Yarn, Bun, pnpm and Lerna.

use std::collections::BTreeMap;

use fgd_facts::path;
use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use super::packages::major_version;
use crate::formats::json_strings;
use crate::{BuildFiles, Problems, named};

pub const PNPM_FILE: &str = "pnpm-workspace.yaml";
pub const LERNA_FILE: &str = "lerna.json";

#[derive(Default)]
pub struct Workspace {
    /// In order, each with whether it takes folders in or leaves them out.
    patterns: Vec<(GlobMatcher, bool)>,
    /// Since version 9, pnpm takes `"ui": "^1.0.0"` from the registry, unless a setting that may be in
    /// any `.npmrc` has it link the member.
    pub may_need_protocol: bool,
}

impl Workspace {
    /// Whether the package in `folder`, which is relative to the workspace's root, is a member.
    pub fn has(&self, folder: &str) -> bool {
        let matching = self
            .patterns
            .iter()
            .filter(|(glob, _)| glob.is_match(folder));
        let mut verdicts = matching.map(|&(_, takes_in)| takes_in).peekable();
        verdicts.peek().is_some() && verdicts.all(|takes_in| takes_in)
    }

    fn add(&mut self, written: &str) {
        let pattern = written
            .trim_start_matches('!')
            .trim_start_matches("./")
            .trim_end_matches('/');
        if let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() {
            self.patterns
                .push((glob.compile_matcher(), !written.starts_with('!')));
        }
    }
}

/// The workspaces, by the folder of their root. `manifests` has each `package.json` by its folder.
pub fn read(
    files: BuildFiles<'_>,
    manifests: &BTreeMap<String, Value>,
    problems: &mut Problems,
) -> BTreeMap<String, Workspace> {
    let mut workspaces: BTreeMap<String, Workspace> = BTreeMap::new();
    let mut add =
        |root: &str, pattern: &str| workspaces.entry(root.to_owned()).or_default().add(pattern);
    for (root, manifest) in manifests {
        let listed = &manifest["workspaces"];
        let patterns = json_strings(listed).chain(json_strings(&listed["packages"]));
        patterns.for_each(|pattern| add(root, pattern));
    }
    for (file, text) in named(files, LERNA_FILE) {
        let lerna = problems.json(file, text);
        let root = path::parent(file);
        match lerna.get("packages") {
            Some(listed) => json_strings(listed).for_each(|pattern| add(root, pattern)),
            None => add(root, "packages/*"),
        }
    }
    for (file, text) in named(files, PNPM_FILE) {
        problems.note_conflict(file, text);
        pnpm_patterns(text).for_each(|pattern| add(path::parent(file), pattern));
    }
    for (file, text) in named(files, PNPM_FILE) {
        let root = path::parent(file);
        let manager = manifests
            .get(root)
            .and_then(|manifest| manifest["packageManager"].as_str());
        let is_old = manager
            .and_then(|manager| major_version(manager.strip_prefix("pnpm@")?))
            .is_some_and(|major| major < 9);
        let links_by_name = text
            .lines()
            .any(|line| line.starts_with("linkWorkspacePackages:") && !line.contains("false"));
        if let Some(workspace) = workspaces.get_mut(root) {
            workspace.may_need_protocol = !is_old && !links_by_name;
        }
    }
    workspaces
}

/// The items of the list `packages:`, which is written on lines of its own or in brackets.
fn pnpm_patterns(yaml: &str) -> impl Iterator<Item = &str> {
    let is_key = |line: &str| line.starts_with(|first: char| first.is_alphabetic() || first == '"');
    let mut lines = yaml
        .lines()
        .skip_while(|line| !line.starts_with("packages:"));
    let first = lines.next().and_then(|line| line.strip_prefix("packages:"));
    first
        .into_iter()
        .chain(lines.take_while(move |line| !is_key(line)))
        .filter_map(|line| line.split('#').next())
        .flat_map(|line| match line.trim().strip_prefix("- ") {
            Some(item) => vec![item],
            None => line.split(['[', ',', ']']).collect(),
        })
        .map(|item| item.trim().trim_matches(['"', '\'']))
        .filter(|item| !item.is_empty())
}
