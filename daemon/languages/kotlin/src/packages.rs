//! Packages are spaces, whichever folder and language their files are in.

use fgd_common::capitalised;
use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier,
    path,
};
use fgd_manifests::{Problems, Targets, jvm};
use rustc_hash::FxHashSet;

use crate::RULES;

const STANDARD_ROOTS: [&str; 2] = ["kotlin", "java"];
const OTHER_TARGETS: [&str; 8] = [
    "js", "native", "wasm", "wasmJs", "wasmWasi", "ios", "apple", "mingw",
];

pub struct Packages {
    declared: FxHashSet<Name>,
    targets: Targets,
    problems: Problems,
}

impl Packages {
    pub fn new(layout: &Layout<'_>) -> Packages {
        let mut problems = Problems::default();
        Packages {
            targets: jvm::targets(layout.configs, &mut problems),
            problems,
            declared: layout.files.iter().map(|&file| lineage(file)[0]).collect(),
        }
    }
}

impl ModuleResolver for Packages {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let mut parents = lineage(file);
        let facade = parents[0].child(Name::of(&facade_name(file)));
        parents.push(facade);
        let modules = STANDARD_ROOTS
            .map(|root| (Name::of(root), Module::Standard))
            .into();
        // The JVM's `actual` declarations are preferred to their twins for other targets.
        let is_other_target = |folder: &str| {
            OTHER_TARGETS.contains(&folder.trim_end_matches("Main").trim_end_matches("Test"))
        };
        let inactive = file.path.split('/').any(is_other_target);
        Placement {
            space: parents[0],
            parents,
            open_spaces: vec![RULES.realm],
            modules,
            facade,
            inactive,
            ..self.targets.placement(file.path)
        }
    }

    fn resolve(&self, _file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let package = specifier.text();
        match RULES.realm.descend(package.split('.')) {
            space if self.declared.contains(&space) => Module::Space(space),
            _ if package
                .split('.')
                .next()
                .is_some_and(|root| STANDARD_ROOTS.contains(&root)) =>
            {
                Module::Standard
            }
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

fn lineage(file: SourceFile<'_>) -> Vec<Name> {
    RULES
        .realm
        .lineage(file.facts.packages().next().unwrap_or("").split('.'))
}

/// The class that Java finds a file's top-level functions in: its `@file:JvmName`, or `CartKt` for
/// `cart.kt`.
fn facade_name(file: SourceFile<'_>) -> String {
    let named = file.facts.outline().find_map(|entry| match entry {
        Outline::Facade(name) => Some(name),
        _ => None,
    });
    named.map_or_else(
        || format!("{}Kt", capitalised(path::stem(file.path))),
        str::to_owned,
    )
}
