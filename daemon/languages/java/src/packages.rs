//! Which package a file is in, and which one an import names. The `package` line decides. A folder only
//! says which Maven or Gradle module the file is compiled in.

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier,
};
use fgd_manifests::{Problems, Targets, jvm};
use rustc_hash::FxHashSet;

use crate::RULES;

/// The packages that the prelude has types of, less the leading `java.`.
const DECLARED_PACKAGES: [&str; 7] = ["lang", "util", "io", "nio", "math", "net", "time"];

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
            declared: layout
                .files
                .iter()
                .map(|&file| space_of(package_of(file)))
                .collect(),
        }
    }
}

impl ModuleResolver for Packages {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let package = package_of(file);
        Placement {
            space: space_of(package),
            parents: package
                .match_indices('.')
                .map(|(dot, _)| space_of(&package[..dot]))
                .collect(),
            // A qualified name starts from the unnamed package. Kotlin's file classes are spaces in
            // the file's own.
            open_spaces: vec![RULES.realm, space_of(package)],
            ..self.targets.placement(file.path)
        }
    }

    fn resolve(&self, _file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let package = specifier.text();
        let below_java = package
            .strip_prefix("java.")
            .and_then(|rest| rest.split('.').next());
        match space_of(package) {
            space if !package.is_empty() && self.declared.contains(&space) => Module::Space(space),
            _ if below_java.is_some_and(|name| DECLARED_PACKAGES.contains(&name)) => {
                Module::Standard
            }
            _ if package.is_empty() => Module::External,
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

fn package_of(file: SourceFile<'_>) -> &str {
    file.facts.packages().next().unwrap_or("")
}

fn space_of(package: &str) -> Name {
    RULES.realm.descend(package.split('.'))
}
