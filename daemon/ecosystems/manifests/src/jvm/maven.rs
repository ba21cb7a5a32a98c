//! `pom.xml`.

use std::collections::BTreeMap;

use fgd_facts::path;
use roxmltree::{Document, Node};

use crate::formats::{child_text, children};
use crate::{BuildFiles, Problems, named};

/// No real chain of parent poms is longer; a cycle ends here.
const MAX_PARENTS: usize = 32;

/// An artifact, or a dependency on one. Its parts may hold `${properties}`.
#[derive(Clone, Default)]
pub struct Coordinates {
    pub group: Option<String>,
    pub artifact: String,
    pub version: Option<String>,
    pub scope: Option<String>,
    pub is_optional: bool,
}

/// One file, without what it inherits.
#[derive(Default)]
pub struct Pom {
    pub own: Coordinates,
    pub parent: Option<Coordinates>,
    pub properties: BTreeMap<String, String>,
    /// `<dependencyManagement>`
    pub managed: Vec<Coordinates>,
    pub dependencies: Vec<Coordinates>,
}

impl Coordinates {
    fn read(element: Node<'_, '_>) -> Coordinates {
        let part = |name| child_text(element, name).map(str::to_owned);
        Coordinates {
            group: part("groupId"),
            artifact: part("artifactId").unwrap_or_default(),
            version: part("version"),
            scope: part("scope"),
            is_optional: child_text(element, "optional") == Some("true"),
        }
    }

    /// `group:artifact`
    pub fn name(&self) -> String {
        format!(
            "{}:{}",
            self.group.as_deref().unwrap_or_default(),
            self.artifact
        )
    }

    /// Whether the dependency is transitive.
    pub fn is_transitive(&self) -> bool {
        !self.is_optional && matches!(self.scope.as_deref(), None | Some("compile" | "runtime"))
    }

    /// Whether it is a bill of materials, whose managed versions are taken over.
    pub fn is_import(&self) -> bool {
        self.scope.as_deref() == Some("import")
    }

    /// `${project.groupId}` and its like match any group.
    fn may_be_in(&self, group: Option<&String>) -> bool {
        self.group
            .as_ref()
            .is_none_or(|own| own.contains('$') || Some(own) == group)
    }
}

impl Pom {
    pub fn parse(text: &str) -> Option<Pom> {
        Some(Pom::read(
            Document::parse(text.trim_start()).ok()?.root_element(),
        ))
    }

    fn read(project: Node<'_, '_>) -> Pom {
        let parent = children(project, "parent").next().map(Coordinates::read);
        let mut own = Coordinates::read(project);
        if let Some(parent) = parent.clone() {
            own.group = own.group.or(parent.group);
            own.version = own.version.or(parent.version);
        }
        let settings = children(project, "properties").flat_map(|list| list.children());
        let mut properties: BTreeMap<_, _> = settings
            .filter(Node::is_element)
            .filter_map(|setting| {
                Some((
                    setting.tag_name().name().to_owned(),
                    setting.text()?.trim().to_owned(),
                ))
            })
            .collect();
        for (name, value) in [
            ("project.groupId", &own.group),
            ("project.version", &own.version),
        ] {
            properties.extend(value.clone().map(|value| (name.to_owned(), value)));
        }
        let listed_in = |owner| {
            let lists = children(owner, "dependencies");
            lists
                .flat_map(|list| children(list, "dependency"))
                .map(Coordinates::read)
        };
        let profiles = children(project, "profiles").flat_map(|list| children(list, "profile"));
        Pom {
            own,
            parent,
            properties,
            managed: children(project, "dependencyManagement")
                .flat_map(listed_in)
                .collect(),
            dependencies: [project]
                .into_iter()
                .chain(profiles)
                .flat_map(listed_in)
                .collect(),
        }
    }
}

/// By the folder of each module, the folders of the modules that it depends on.
pub(super) fn dependencies<'a>(
    files: BuildFiles<'a>,
    problems: &mut Problems,
) -> BTreeMap<&'a str, Vec<String>> {
    let mut poms = BTreeMap::new();
    for (file, text) in named(files, "pom.xml") {
        let document = problems.xml(file, text);
        let pom = document.map(|document| Pom::read(document.root_element()));
        poms.insert(path::parent(file), pom.unwrap_or_default());
    }
    let mut by_artifact: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (&folder, pom) in &poms {
        by_artifact
            .entry(&pom.own.artifact)
            .or_default()
            .push(folder);
    }
    // Of two builds in one project that use the same coordinates, each means its own module.
    let find = |wanted: &Coordinates, from: &str| {
        let namesakes = by_artifact.get(&*wanted.artifact)?.iter().copied();
        namesakes
            .filter(|folder| wanted.may_be_in(poms[folder].own.group.as_ref()))
            .max_by_key(|folder| path::nearness(folder, &format!("{from}/")))
    };
    let dependencies_of = |folder: &'a str| {
        let lineage = std::iter::successors(Some(folder), |&child| {
            find(poms[child].parent.as_ref()?, child)
        });
        lineage
            .take(MAX_PARENTS)
            .flat_map(|declaring| &poms[declaring].dependencies)
            .filter_map(|dependency| find(dependency, folder).map(str::to_owned))
            .collect()
    };
    poms.keys()
        .map(|&folder| (folder, dependencies_of(folder)))
        .collect()
}
