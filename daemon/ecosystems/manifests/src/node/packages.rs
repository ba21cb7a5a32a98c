//! The project's own packages, and which of them a package manager links into which.

use std::collections::{BTreeMap, BTreeSet};

use fgd_facts::path::{self, Role};
use serde_json::Value;

use super::workspaces;
use crate::formats::json_entries;
use crate::{BuildFiles, Problems, named};

const DEPENDENCY_TABLES: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];
const FOLDER_PROTOCOLS: [&str; 4] = ["file:", "link:", "portal:", "workspace:"];

pub struct Packages {
    /// Each `package.json`, by its folder.
    manifests: BTreeMap<String, Value>,
    /// The folders of the packages of each name.
    folders: BTreeMap<String, Vec<String>>,
    /// By their path in a `node_modules`, the folders of packages.
    links: BTreeMap<String, String>,
    /// The folders of the members that a plain range of versions may or may not mean.
    doubtful_members: BTreeSet<String>,
}

impl Packages {
    pub(super) fn new(files: BuildFiles<'_>, problems: &mut Problems) -> Packages {
        let manifests: BTreeMap<String, Value> = named(files, "package.json")
            .map(|(file, text)| (path::parent(file).to_owned(), problems.json(file, text)))
            .collect();
        let mut folders: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (folder, manifest) in &manifests {
            if let Some(name) = manifest["name"].as_str() {
                folders
                    .entry(name.to_owned())
                    .or_default()
                    .push(folder.clone());
            }
        }
        let mut links = BTreeMap::new();
        let mut doubtful_members = BTreeSet::new();
        for (root, workspace) in workspaces::read(files, &manifests, problems) {
            for (folder, manifest) in &manifests {
                if path::is_below(folder, &root)
                    && workspace.has(folder[root.len()..].trim_start_matches('/'))
                    && let Some(name) = manifest["name"].as_str()
                {
                    links.insert(link_path(&root, name), folder.clone());
                    if workspace.may_need_protocol && manifest["private"] != true {
                        doubtful_members.insert(folder.clone());
                    }
                }
            }
        }
        let mut packages = Packages {
            manifests,
            folders,
            links,
            doubtful_members,
        };
        packages.link_local_dependencies();
        packages
    }

    /// `"shared": "file:../maths"`, `"shared": "workspace:@acme/maths@*"` and their like.
    fn link_local_dependencies(&mut self) {
        let mut links = Vec::new();
        for (folder, manifest) in &self.manifests {
            let dependencies = DEPENDENCY_TABLES
                .iter()
                .flat_map(|table| json_entries(&manifest[table]));
            for (name, range) in dependencies {
                let target = self.local_target(folder, name, range.as_str().unwrap_or_default());
                links.extend(target.map(|target| (link_path(folder, name), target)));
            }
        }
        self.links.extend(links);
    }

    fn local_target(&self, dependent: &str, name: &str, range: &str) -> Option<String> {
        if let Some(wanted) = range.strip_prefix("workspace:")
            && !wanted.starts_with('.')
        {
            let member = wanted.rsplit_once('@').map_or(name, |(alias, _)| alias);
            let manifest = format!("{dependent}/package.json");
            let namesakes = self.folders.get(member)?.iter();
            let nearest = || namesakes.max_by_key(|folder| path::nearness(folder, &manifest));
            return self.link(&manifest, member).or_else(nearest).cloned();
        }
        let by_protocol = FOLDER_PROTOCOLS
            .iter()
            .find_map(|protocol| range.strip_prefix(protocol));
        let relative = by_protocol.or(super::is_relative(range).then_some(range))?;
        let is_archive = matches!(path::extension(relative), "tgz" | "gz" | "tar");
        (!is_archive).then(|| path::join(dependent, relative))?
    }

    /// The path and the content of each `package.json`.
    pub(super) fn manifests(&self) -> impl Iterator<Item = (String, &Value)> {
        self.manifests
            .iter()
            .filter_map(|(folder, manifest)| Some((path::join(folder, "package.json")?, manifest)))
    }

    pub(super) fn links(&self) -> &BTreeMap<String, String> {
        &self.links
    }

    /// The folder of the package that holds `file`, or else the root.
    pub fn folder_of<'f>(&self, file: &'f str) -> &'f str {
        path::ancestors(file)
            .find(|folder| self.manifests.contains_key(*folder))
            .unwrap_or_default()
    }

    /// The folder of the project that `name` is linked to for `file`.
    fn link(&self, file: &str, name: &str) -> Option<&String> {
        path::ancestors(file).find_map(|folder| self.links.get(&link_path(folder, name)))
    }

    /// The range of versions that the nearest package above `file` to depend on `name` asks for.
    fn range(&self, file: &str, name: &str) -> Option<&str> {
        path::ancestors(file)
            .filter_map(|folder| self.manifests.get(folder))
            .flat_map(|manifest| DEPENDENCY_TABLES.map(|table| &manifest[table]))
            .find_map(|table| table[name].as_str())
    }

    pub fn depends_on_any(&self, file: &str, names: &[&str]) -> bool {
        names.iter().any(|name| self.range(file, name).is_some())
    }

    /// Whether `file` depends on a package called `name` that is not the project's.
    pub fn is_published(&self, file: &str, name: &str) -> bool {
        self.range(file, name).is_some() && self.link(file, name).is_none()
    }

    /// Whether `file` asks for a version of `name` that the workspace's member of that name is not.
    pub(super) fn prefers_published(&self, file: &str, name: &str) -> bool {
        let member = self
            .link(file, name)
            .and_then(|folder| self.manifests.get(folder));
        let (Some(member), Some(range)) = (member, self.range(file, name)) else {
            return false;
        };
        let wanted = major_version(range.trim_start_matches(['^', '~', '=']));
        let offered = member["version"]
            .as_str()
            .filter(|&version| version != "0.0.0")
            .and_then(major_version);
        let is_other_version = wanted.is_some()
            && offered.is_some()
            && wanted != offered
            && !range.contains([' ', '|']);
        range.starts_with("npm:") || is_other_version
    }

    /// Whether the files leave open if `file` gets the workspace's member `name` or a published
    /// one.
    pub(super) fn may_prefer_published(&self, file: &str, name: &str) -> bool {
        let is_plain = |range: &str| {
            !FOLDER_PROTOCOLS
                .iter()
                .any(|protocol| range.starts_with(protocol))
        };
        self.link(file, name)
            .is_some_and(|member| self.doubtful_members.contains(member))
            && self.range(file, name).is_some_and(is_plain)
    }

    /// Whether `specifier` goes through a link, or through the `imports` or the `exports` of the
    /// package that holds `file`.
    pub(super) fn leads_inside(&self, file: &str, specifier: &str) -> bool {
        let own = self
            .manifests
            .get(self.folder_of(file))
            .unwrap_or(&Value::Null);
        let name = package_name(specifier);
        if specifier.starts_with('#') {
            let is_linked = |target: &str| self.link(file, package_name(target)).is_some();
            return json_entries(&own["imports"]).any(|(pattern, target)| {
                let prefix = pattern.split('*').next().unwrap_or_default();
                let is_own =
                    target.to_string().contains("\"./") || target.as_str().is_some_and(is_linked);
                specifier.starts_with(prefix) && is_own
            });
        }
        (own["name"] == name && !own["exports"].is_null()) || self.link(file, name).is_some()
    }

    /// Whether the project has a package called `name` that `file` may get, though no build file
    /// links the two.
    pub fn has_unlinked(&self, file: &str, name: &str) -> bool {
        // A sample or a test's stand-in may bear the name of a real dependency.
        let is_in_reach = |folder: &String| {
            path::is_below(file, folder) || path::role(&format!("{folder}/_")) < Role::Auxiliary
        };
        let namesakes = self.folders.get(name);
        namesakes.is_some_and(|folders| folders.iter().any(is_in_reach))
            && self.range(file, name).is_none()
    }
}

/// The package that a specifier starts with: `@acme/ui` for `@acme/ui/button`.
pub fn package_name(specifier: &str) -> &str {
    // In `@scope/name/file` the first slash is a part of the name.
    let inner_slashes = if specifier.starts_with('@') { 1 } else { 0 };
    let end = specifier.match_indices('/').nth(inner_slashes);
    end.map_or(specifier, |(offset, _)| &specifier[..offset])
}

fn link_path(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() { "" } else { "/" };
    format!("{folder}{separator}node_modules/{name}")
}

pub(super) fn major_version(version: &str) -> Option<u64> {
    version.split('.').next()?.parse().ok()
}
