//! Namespaces are spaces. Project files are not read: every source file can see every other.

use fgd_facts::{Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier};
use rustc_hash::FxHashSet;

use crate::RULES;

pub struct Namespaces {
    declared: FxHashSet<Name>,
}

impl Namespaces {
    pub fn new(layout: &Layout<'_>) -> Namespaces {
        let namespaces = layout.files.iter().flat_map(|file| file.facts.packages());
        Namespaces {
            declared: namespaces.flat_map(lineage).collect(),
        }
    }
}

impl ModuleResolver for Namespaces {
    /// A file with one namespace is placed in it. One with several is at the root and nests them
    /// itself.
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let around = lineage(own_namespace(file));
        let modules = [
            (Name::of("System"), Module::Standard),
            (Name::of("global"), Module::Space(RULES.realm)),
        ]
        .into();
        Placement {
            space: around[0],
            parents: around.clone(),
            open_spaces: around,
            modules,
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let specifier = specifier.text();
        let mut candidates = lineage(own_namespace(file))
            .into_iter()
            .rev()
            .map(|outer| outer.descend(specifier.split('.')));
        match candidates.find(|space| self.declared.contains(space)) {
            Some(space) => Module::Space(space),
            None if specifier.split('.').next() == Some("System") => Module::Standard,
            None => Module::External,
        }
    }
}

fn own_namespace<'f>(file: SourceFile<'f>) -> &'f str {
    file.facts
        .packages()
        .next()
        .filter(|_| file.facts.outline.len() == 1)
        .unwrap_or("")
}

fn lineage(namespace: &str) -> Vec<Name> {
    RULES.realm.lineage(namespace.split('.'))
}
