//! Maven modules and Gradle projects: which are on the class path of which.

use std::collections::BTreeMap;

use fgd_facts::path;
use roxmltree::Node;

use crate::formats::{child_text, children};
use crate::script::{self, Token};
use crate::{BuildFiles, Problems, Targets, named};

/// No real chain of parent poms is longer; a cycle ends here.
const MAX_PARENTS: usize = 32;

pub fn is_build_file(file_name: &str) -> bool {
    file_name == "pom.xml" || file_name.trim_end_matches(".kts").ends_with(".gradle")
}

pub fn targets(files: BuildFiles<'_>, problems: &mut Problems) -> Targets {
    let mut dependencies = maven_dependencies(files, problems);
    for (folder, named) in gradle_dependencies(files, problems) {
        dependencies.entry(folder).or_default().extend(named);
    }
    Targets::new(&dependencies)
}

/// A group and an artifact.
#[derive(Default)]
struct Coordinates {
    group: Option<String>,
    artifact: String,
}

#[derive(Default)]
struct Pom {
    own: Coordinates,
    parent: Option<Coordinates>,
    dependencies: Vec<Coordinates>,
}

impl Coordinates {
    fn read(element: Node<'_, '_>) -> Coordinates {
        // `${project.groupId}` and its like match any group.
        let group = child_text(element, "groupId").filter(|group| !group.contains('$'));
        Coordinates {
            group: group.map(str::to_owned),
            artifact: child_text(element, "artifactId")
                .unwrap_or_default()
                .to_owned(),
        }
    }
}

impl Pom {
    fn read(project: Node<'_, '_>) -> Pom {
        let parent = children(project, "parent").next().map(Coordinates::read);
        let mut own = Coordinates::read(project);
        own.group = own.group.or_else(|| parent.as_ref()?.group.clone());
        let profiles = children(project, "profiles").flat_map(|list| children(list, "profile"));
        let dependencies = profiles
            .chain([project])
            .flat_map(|owner| children(owner, "dependencies"))
            .flat_map(|list| children(list, "dependency"));
        Pom {
            own,
            parent,
            dependencies: dependencies.map(Coordinates::read).collect(),
        }
    }
}

fn maven_dependencies<'a>(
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
            .filter(|folder| wanted.group.is_none() || poms[folder].own.group == wanted.group)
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

fn gradle_dependencies<'a>(
    files: BuildFiles<'a>,
    problems: &mut Problems,
) -> BTreeMap<&'a str, Vec<String>> {
    let mut builds = BTreeMap::new();
    let mut scripts = Vec::new();
    for &(file, text) in files {
        let folder = path::parent(file);
        let Some(stem) = path::file_name(file)
            .trim_end_matches(".kts")
            .strip_suffix(".gradle")
        else {
            continue;
        };
        if stem == "settings" {
            let tokens = problems.script(file, text, "//");
            builds.insert(folder, included_projects(folder, &tokens));
        } else if stem == "build" || stem == path::file_name(folder) {
            scripts.push((file, problems.script(file, text, "//")));
        }
    }
    let dependencies_of = |file: &str, tokens: &[Token<'_>]| {
        let root = path::ancestors(file).find(|folder| builds.contains_key(folder));
        let folder_of = |project: String| {
            let included = root.and_then(|root| builds[root].get(&accessor(&project)).cloned());
            included.or_else(|| path::join(root.unwrap_or_default(), &project.replace(':', "/")))
        };
        project_references(tokens).filter_map(folder_of).collect()
    };
    scripts
        .iter()
        .map(|(file, tokens)| (path::parent(file), dependencies_of(file, tokens)))
        .collect()
}

/// The folder of each project that a settings script includes, by its [`accessor`].
fn included_projects(root: &str, tokens: &[Token<'_>]) -> BTreeMap<String, String> {
    let mut folders = BTreeMap::new();
    // include(":app", ":core:data")
    for following in script::after(tokens, "include") {
        let arguments = following
            .iter()
            .take_while(|token| matches!(token, Token::Text(_) | Token::Symbol('(' | ',')));
        for project in arguments.filter_map(Token::text) {
            let folder = path::join(root, &project.replace(':', "/"));
            folders.extend(folder.map(|folder| (accessor(project), folder)));
        }
    }
    // project(":data").projectDir = file("libs/data")
    for following in script::after(tokens, "project") {
        if let [
            _,
            Token::Text(project),
            _,
            _,
            Token::Word("projectDir"),
            value @ ..,
        ] = following
            && let Some(written) = value.iter().find_map(Token::text)
            && let Some(folder) = path::join(root, written.trim_start_matches("$rootDir"))
        {
            folders.insert(accessor(project), folder);
        }
    }
    folders
}

/// The paths of the projects in `project(":core:data")` and `projects.core.data`.
fn project_references(tokens: &[Token<'_>]) -> impl Iterator<Item = String> {
    let by_path = script::after(tokens, "project").filter_map(|following| {
        let arguments = script::bracketed(following);
        script::text_argument(arguments, "path").or(arguments.first()?.text())
    });
    let by_accessor = script::after(tokens, "projects").map(|following| {
        let names = following.chunks(2).map_while(|step| match step {
            [Token::Symbol('.'), Token::Word(name)] => Some(*name),
            _ => None,
        });
        names.collect::<Vec<_>>().join(":")
    });
    by_path
        .map(str::to_owned)
        .chain(by_accessor)
        .filter(|project| !project.is_empty())
}

/// What `:core:user-data` and `projects.core.userData` have in common.
fn accessor(project: &str) -> String {
    project
        .trim_start_matches(':')
        .replace(['-', '_'], "")
        .to_lowercase()
}
