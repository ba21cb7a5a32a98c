//! What Gradle's scripts and version catalogues spell out.

use std::collections::BTreeMap;

use fgd_facts::path;
use toml_edit::{DocumentMut, Item};

use super::Coordinates;
use crate::formats::{toml_entries, toml_item, toml_text};
use crate::script::{self, Token};
use crate::{BuildFiles, Problems};

/// The published artifacts that a build script or a version catalogue names.
pub fn gradle_coordinates(file_name: &str, text: &str) -> Vec<Coordinates> {
    if path::extension(file_name) == "toml" {
        let catalogue: DocumentMut = text.parse().unwrap_or_default();
        let libraries = toml_entries(catalogue.as_item(), "libraries");
        return libraries
            .filter_map(|(_, library)| in_catalogue(library, catalogue.as_item()))
            .collect();
    }
    let tokens = script::tokens(text, "//");
    tokens
        .iter()
        .filter_map(Token::text)
        .filter_map(from_notation)
        .collect()
}

/// `group:artifact`, or `group:artifact:version`.
fn from_notation(notation: &str) -> Option<Coordinates> {
    let mut parts = notation.split(':');
    let group = parts
        .next()
        .filter(|group| !group.is_empty() && !group.contains([' ', '/']))?;
    let artifact = parts
        .next()
        .filter(|artifact| !artifact.contains([' ', '/']))?;
    let version = parts.next().filter(|version| !version.contains('$'));
    Some(Coordinates {
        group: Some(group.to_owned()),
        artifact: artifact.to_owned(),
        version: version.map(str::to_owned),
        ..Coordinates::default()
    })
}

fn in_catalogue(library: &Item, catalogue: &Item) -> Option<Coordinates> {
    let mut coordinates = match library.as_str().or(toml_text(library, "module")) {
        Some(notation) => from_notation(notation)?,
        None => {
            from_notation(&[toml_text(library, "group")?, toml_text(library, "name")?].join(":"))?
        }
    };
    let shared = toml_text(library, "version.ref")
        .and_then(|name| toml_item(catalogue, "versions")?.get(name)?.as_str());
    if let Some(version) = toml_text(library, "version").or(shared) {
        coordinates.version = Some(version.to_owned());
    }
    Some(coordinates)
}

/// By the folder of each project, the folders of the projects that it depends on.
pub(super) fn dependencies<'a>(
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
