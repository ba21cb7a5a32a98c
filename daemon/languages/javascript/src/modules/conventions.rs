//! What frameworks give an app without being told: aliases, and files that need no import.

use std::collections::BTreeMap;

use fgd_facts::{Layout, Name, path};
use fgd_manifests::node::{self, Packages};
use rustc_hash::FxHashMap;

use super::spaces::Spaces;

/// The list of pages, which marks the root of a uni-app project.
pub const UNI_APP_PAGES: &str = "pages.json";

/// The folders whose files Nuxt imports into the code of the app, and into that of its server.
const NUXT_APP_IMPORTS: [&str; 3] = ["composables", "utils", "stores"];
const NUXT_SERVER_IMPORTS: &str = "server/utils";
const NUXT_SHARED_IMPORTS: [&str; 2] = ["shared/utils", "shared/types"];
/// Where Nuxt's `srcDir` usually is. Since Nuxt 4 it is `app`, if there is one.
const NUXT_SOURCES: [&str; 3] = ["app", "src", ""];

#[derive(Clone, Copy, PartialEq)]
enum Framework {
    Nuxt,
    UniApp,
    SvelteKit,
    /// Vue CLI, and the others whose only alias is `@` for `src`.
    SourceAlias,
}

pub struct Conventions {
    /// By the root of each app.
    apps: BTreeMap<String, Framework>,
    /// The paths of components, by the root of their app and the letters of their tag.
    components: FxHashMap<Name, String>,
}

impl Conventions {
    pub fn new(layout: &Layout<'_>, packages: &Packages) -> Conventions {
        let mut apps = BTreeMap::new();
        for &(file, _) in layout.configs {
            let name = path::file_name(file);
            let depends_on = |names| name == "package.json" && packages.depends_on_any(file, names);
            let framework = if name.starts_with("nuxt.config.") {
                Framework::Nuxt
            } else if name == UNI_APP_PAGES {
                Framework::UniApp
            } else if name.starts_with("svelte.config.") || depends_on(&["@sveltejs/kit"]) {
                Framework::SvelteKit
            } else if name.starts_with("vue.config.")
                || depends_on(&["@vue/cli-service", "umi", "@umijs/max"])
            {
                Framework::SourceAlias
            } else {
                continue;
            };
            apps.entry(path::parent(file).to_owned())
                .or_insert(framework);
        }
        let mut conventions = Conventions {
            apps,
            components: FxHashMap::default(),
        };
        let components = layout
            .files
            .iter()
            .filter_map(|file| Some((conventions.component_key(file.path)?, file.path.to_owned())));
        conventions.components = components.collect();
        conventions
    }

    fn app_of<'f>(&self, file: &'f str) -> Option<(&'f str, Framework)> {
        if self.apps.is_empty() {
            return None;
        }
        path::ancestors(file).find_map(|root| Some((root, *self.apps.get(root)?)))
    }

    /// The root of each app with one of its aliases, and the folders there that this may stand for.
    pub fn aliases(&self) -> impl Iterator<Item = (&str, &'static str, &'static [&'static str])> {
        self.apps.iter().flat_map(|(root, framework)| {
            let aliases: &[(&str, &[&str])] = match framework {
                Framework::Nuxt => &[
                    ("@", &NUXT_SOURCES),
                    ("~", &NUXT_SOURCES),
                    ("@@", &[""]),
                    ("~~", &[""]),
                    ("#shared", &["shared"]),
                    ("#server", &["server"]),
                ],
                Framework::UniApp => &[("@", &[""])],
                Framework::SvelteKit => &[("$lib", &["src/lib"])],
                Framework::SourceAlias => &[("@", &["src"])],
            };
            aliases
                .iter()
                .map(move |&(name, folders)| (root.as_str(), name, folders))
        })
    }

    /// The space of the names that Nuxt imports into `file`.
    pub fn auto_imports_for(&self, file: &str) -> Option<Name> {
        let (root, Framework::Nuxt) = self.app_of(file)? else {
            return None;
        };
        Some(auto_imports(
            root,
            path::is_below(file, &path::join(root, "server")?),
        ))
    }

    /// The spaces through which Nuxt offers the exports of `file`.
    pub fn auto_imports_from(&self, file: &str) -> Vec<Name> {
        let Some((root, Framework::Nuxt)) = self.app_of(file) else {
            return Vec::new();
        };
        // Only the files at the top of a folder are scanned, and the index of each folder in it.
        let module = node::without_ending(file[root.len()..].trim_start_matches('/'));
        let is_in = |folder: &str| {
            let holder = path::parent(module);
            holder == folder
                || (path::file_name(module) == "index" && path::parent(holder) == folder)
        };
        let is_for_app = NUXT_SOURCES
            .iter()
            .flat_map(|sources| {
                NUXT_APP_IMPORTS
                    .iter()
                    .filter_map(|folder| path::join(sources, folder))
            })
            .any(|folder| is_in(&folder));
        if NUXT_SHARED_IMPORTS.into_iter().any(is_in) {
            vec![auto_imports(root, false), auto_imports(root, true)]
        } else if is_for_app || path::is_below(module, NUXT_SERVER_IMPORTS) {
            vec![auto_imports(root, !is_for_app)]
        } else {
            Vec::new()
        }
    }

    /// The path of the component that `tag` names in `importer`, going by its place under
    /// `components/`.
    pub fn component(&self, importer: &str, tag: &str) -> Option<&str> {
        let tag = Name::of(&letters(tag));
        let found = path::ancestors(importer)
            .find_map(|root| self.components.get(&Name::of(root).child(tag)));
        found.map(String::as_str)
    }

    fn component_key(&self, file: &str) -> Option<Name> {
        let (root, framework) = self.app_of(file.strip_suffix(".vue")?)?;
        let mut names = node::without_ending(&file[root.len()..]).split('/');
        names.find(|&name| name == "components")?;
        let names: Vec<String> = names.map(letters).collect();
        let tag = match (framework, &names[..]) {
            (Framework::Nuxt, _) => nuxt_name(&names),
            (Framework::UniApp, [folder, stem]) if folder == stem => stem.clone(),
            _ => return None,
        };
        Some(Name::of(root).child(Name::of(&tag)))
    }
}

fn auto_imports(root: &str, is_for_server: bool) -> Name {
    Spaces::of_group(root).with(u64::from(is_for_server))
}

/// A name as it is in any of its spellings.
fn letters(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

/// The folders and then the file's name, less the folders that the name repeats.
fn nuxt_name(names: &[String]) -> String {
    let Some((stem, folders)) = names.split_last() else {
        return String::new();
    };
    if stem == "index" {
        return folders.concat();
    }
    let kept = (0..folders.len())
        .find(|&kept| stem.starts_with(&folders[kept..].concat()))
        .unwrap_or(folders.len());
    folders[..kept].concat() + stem
}
