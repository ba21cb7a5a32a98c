//! The class that each Razor file becomes, which is named after its path.

use fgd_facts::{Layout, Name, SourceFile, path};
use fgd_manifests::dotnet::Projects;
use rustc_hash::FxHashMap;

use crate::RULES;

/// Their directives hold for every file in their folder and below.
const IMPORTS: [&str; 2] = ["_Imports.razor", "_ViewImports.cshtml"];

#[derive(Default)]
pub struct Classes {
    by_path: FxHashMap<String, Class>,
    /// By their tag, the paths of the components.
    components: FxHashMap<String, Vec<String>>,
}

pub struct Class {
    pub namespace: String,
    pub space: Name,
}

impl Classes {
    pub fn new(layout: &Layout<'_>, projects: &Projects) -> Classes {
        let mut classes = Classes::default();
        for file in layout.files {
            let extension = path::extension(file.path);
            if !matches!(extension, "razor" | "cshtml") {
                continue;
            }
            let namespace = namespace_of(*file, layout, projects);
            // No code can name the class of a view, or that of an `_Imports.razor`.
            let mut name = file.path;
            if extension == "razor" && !IMPORTS.contains(&path::file_name(name)) {
                name = path::stem(name);
                let namesakes = classes.components.entry(name.to_owned()).or_default();
                namesakes.push(file.path.to_owned());
            }
            let space = RULES.realm.descend(namespace.split('.').chain([name]));
            let class = Class { namespace, space };
            classes.by_path.insert(file.path.to_owned(), class);
        }
        classes
    }

    pub fn of(&self, file: &str) -> Option<&Class> {
        self.by_path.get(file)
    }

    /// The spaces of the `_Imports.razor` files above `file`, nearest first.
    pub fn imports_of(&self, file: &str) -> impl Iterator<Item = Name> {
        imports_above(file).filter_map(|imports| Some(self.of(&imports)?.space))
    }

    /// The space of the component that `tag` names in `file`, unless two are equally near.
    pub fn component(&self, file: &str, tag: &str) -> Option<Name> {
        let namesakes = self.components.get(tag)?;
        let nearness = |component: &String| path::shared_depth(component, file);
        let best = namesakes.iter().map(nearness).max()?;
        let mut nearest = namesakes.iter().filter(|it| nearness(it) == best);
        match [nearest.next(), nearest.next()] {
            [Some(only), None] => Some(self.of(only)?.space),
            _ => None,
        }
    }
}

fn imports_above(file: &str) -> impl Iterator<Item = String> {
    let name = IMPORTS[usize::from(path::extension(file) == "cshtml")];
    path::ancestors(file).filter_map(move |folder| path::join(folder, name))
}

/// Its `@namespace`, or that of its other part. Else its folders, below the nearest `@namespace`
/// or the project's root namespace.
fn namespace_of(file: SourceFile<'_>, layout: &Layout<'_>, projects: &Projects) -> String {
    let declared_in = |path: &str| {
        let index = layout.files.binary_search_by_key(&path, |file| file.path);
        let namespace = layout.files[index.ok()?].facts.packages().next()?;
        Some(namespace.trim_start_matches('.'))
    };
    if let Some(own) = declared_in(file.path).or(declared_in(&format!("{}.cs", file.path))) {
        return own.to_owned();
    }
    let project = projects.targets.folder_of(file.path).unwrap_or_default();
    let project_root = projects
        .root_namespaces
        .get(project)
        .map_or("", String::as_str);
    let imported = imports_above(file.path)
        .find_map(|imports| Some((declared_in(&imports)?, path::parent(&imports).len())));
    let (root, folder_length) = imported.unwrap_or((project_root, project.len()));
    let folders = path::parent(file.path)[folder_length..].split('/');
    let parts = [root]
        .into_iter()
        .chain(folders)
        .filter(|it| !it.is_empty());
    parts.collect::<Vec<_>>().join(".").replace(['-', ' '], "_")
}
