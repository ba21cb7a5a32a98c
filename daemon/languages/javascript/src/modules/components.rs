//! The components that Nuxt and uni-app find by their place under `components/`, with no import.

use fgd_facts::{Layout, Name, path};
use rustc_hash::FxHashMap;

use super::files::Files;
use super::{ConfigKind, configs};

pub struct Components {
    /// By the root of an app and the letters of a tag.
    spaces: FxHashMap<Name, Name>,
}

impl Components {
    pub fn new(layout: &Layout<'_>, files: &Files) -> Components {
        let nuxt = configs(layout, ConfigKind::Bundler)
            .filter(|(file, _)| path::file_name(file).starts_with("nuxt."));
        let apps = nuxt
            .map(|(file, _)| (file, true))
            .chain(configs(layout, ConfigKind::Pages).map(|(file, _)| (file, false)));
        let apps: FxHashMap<&str, bool> = apps
            .map(|(file, is_nuxt)| (path::parent(file), is_nuxt))
            .collect();
        let entry = |file: &str| {
            let (root, &is_nuxt) =
                path::ancestors(file).find_map(|folder| apps.get_key_value(folder))?;
            let mut names = file[root.len()..]
                .strip_suffix(".vue")?
                .split('/')
                .skip_while(|&name| name != "components");
            let names: Vec<String> = names.next().map(|_| names.map(letters).collect())?;
            let tag = match &names[..] {
                _ if is_nuxt => nuxt_name(&names),
                [folder, stem] if folder == stem => stem.clone(),
                _ => return None,
            };
            Some((Name::of(root).child(Name::of(&tag)), files.space(file)?))
        };
        Components {
            spaces: layout
                .files
                .iter()
                .filter(|_| !apps.is_empty())
                .filter_map(|file| entry(file.path))
                .collect(),
        }
    }

    pub fn find(&self, importer: &str, tag: &str) -> Option<Name> {
        let tag = Name::of(&letters(tag));
        path::ancestors(importer)
            .find_map(|root| self.spaces.get(&Name::of(root).child(tag)).copied())
    }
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
