//! `pyproject.toml`, with the tables of each build backend and checker.

use fgd_facts::path;
use toml_edit::Item;

use super::{Distribution, normalised};
use crate::formats::{toml_entries, toml_item, toml_strings, toml_tables, toml_text};

/// The keys that list folders of top-level modules.
const ROOT_KEYS: [&str; 12] = [
    "tool.setuptools.packages.find.where",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.hatch.build.dev-mode-dirs",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pyright.extraPaths",
    "tool.basedpyright.extraPaths",
    "tool.ty.environment.root",
    "tool.ty.environment.extra-paths",
    "tool.pytest.pythonpath",
];
/// The keys whose folders may also be separated by spaces, commas or colons.
const ROOT_LIST_KEYS: [&str; 2] = ["tool.pytest.ini_options.pythonpath", "tool.mypy.mypy_path"];
/// The keys that list the folders of the packages themselves.
const PACKAGE_KEYS: [&str; 3] = [
    "tool.hatch.build.packages",
    "tool.hatch.build.targets.wheel.packages",
    "tool.scikit-build.wheel.packages",
];

pub fn read(file: &Item, distribution: &mut Distribution) {
    let name = toml_text(file, "project.name").or(toml_text(file, "tool.poetry.name"));
    if let Some(name) = name {
        distribution.name = Some(normalised(name));
    }
    read_folders(file, distribution);
    read_requirements(file, distribution);
}

fn read_folders(file: &Item, distribution: &mut Distribution) {
    for (package, folder) in toml_entries(file, "tool.setuptools.package-dir") {
        distribution.add_package_folder(package, folder.as_str().unwrap_or_default());
    }
    let strings = |keys: &'static [&str]| keys.iter().flat_map(|key| toml_strings(file, key));
    let listed = strings(&ROOT_LIST_KEYS).flat_map(|list| list.split([' ', ',', ':']));
    let above_packages =
        strings(&PACKAGE_KEYS).map(|package| path::parent(package.trim_end_matches('/')));
    let of_poetry =
        toml_tables(file, "tool.poetry.packages").filter_map(|package| toml_text(package, "from"));
    for root in strings(&ROOT_KEYS)
        .chain(listed)
        .chain(above_packages)
        .chain(of_poetry)
    {
        distribution.add_root(root);
    }
}

fn read_requirements(file: &Item, distribution: &mut Distribution) {
    let groups = ["project.optional-dependencies", "dependency-groups"]
        .into_iter()
        .flat_map(|key| toml_entries(file, key))
        .map(|(_, group)| group);
    let lists = groups.chain(toml_item(file, "project.dependencies"));
    let listed = lists
        .filter_map(Item::as_array)
        .flatten()
        .filter_map(toml_edit::Value::as_str);

    let poetry_groups = toml_entries(file, "tool.poetry.group").map(|(_, group)| group);
    let of_poetry = poetry_groups
        .chain(toml_item(file, "tool.poetry"))
        .flat_map(|group| toml_entries(group, "dependencies"))
        .map(|(name, _)| name);
    listed
        .chain(of_poetry)
        .for_each(|requirement| distribution.add_requirement(requirement));
}
