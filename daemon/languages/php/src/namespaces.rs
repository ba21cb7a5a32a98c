//! Namespaces are spaces. Classes are found by what files declare. `composer.json` only decides
//! between two classes of one name.

use fgd_facts::{
    BuildProblem, FileId, Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier,
    path,
};
use fgd_manifests::Problems;
use fgd_manifests::composer::Packages;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::RULES;

pub struct Namespaces {
    declared: FxHashSet<Name>,
    files: FxHashMap<Name, FileId>,
    packages: Packages,
    requires_laravel: bool,
    problems: Problems,
}

impl Namespaces {
    pub fn new(layout: &Layout<'_>) -> Namespaces {
        let declared = layout
            .files
            .iter()
            .flat_map(|file| file.facts.packages().flat_map(lineage));
        let files = layout
            .files
            .iter()
            .map(|file| (Name::of(file.path), file.id));
        let mut problems = Problems::default();
        let packages = Packages::new(layout.configs, &mut problems);
        Namespaces {
            requires_laravel: ["laravel", "illuminate"]
                .iter()
                .any(|vendor| packages.requires_from(vendor)),
            packages,
            problems,
            declared: declared.chain([RULES.realm]).collect(),
            files: files.collect(),
        }
    }
}

impl ModuleResolver for Namespaces {
    /// A file with one namespace is placed in it. One with several is at the root and nests them
    /// itself.
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let only = match file.facts.packages().next() {
            Some(only) if file.facts.outline.len() == 1 => only,
            _ => "",
        };
        let parents = lineage(only);
        let mut in_package = self.packages.targets.placement(file.path);
        if self.packages.is_passed_over(file.path, only) {
            in_package.target = Name::of(file.path);
        }
        Placement {
            space: space(only),
            parents,
            open_spaces: vec![RULES.realm],
            ..in_package
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        if let Specifier::Described(_) = specifier {
            return if self.requires_laravel {
                Module::Standard
            } else {
                Module::Undecided
            };
        }
        if let Specifier::Beside(relative) = specifier {
            let mut candidates =
                path::ancestors(file.path).filter_map(|folder| path::join(folder, relative));
            let found = candidates.find_map(|candidate| self.files.get(&Name::of(&candidate)));
            return found.map_or(Module::External, |&file| Module::File(file));
        }
        match space(specifier.text()) {
            _ if specifier == Specifier::Standard => Module::Standard,
            space if self.declared.contains(&space) => Module::Space(space),
            key => Module::Dependency {
                key,
                in_prelude: false,
            },
        }
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

fn space(namespace: &str) -> Name {
    RULES.realm.descend(namespace.split('\\'))
}

fn lineage(namespace: &str) -> Vec<Name> {
    RULES.realm.lineage(namespace.split('\\'))
}
