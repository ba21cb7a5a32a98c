//! Namespaces are spaces. Each project has one more, for its `global using` directives.

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Placement, SourceFile, Specifier,
};
use fgd_manifests::Problems;
use fgd_manifests::dotnet::Projects;
use rustc_hash::FxHashSet;

use crate::RULES;
use crate::razor::Classes;

/// The namespaces whose types the prelude declares.
const DECLARED_NAMESPACES: [&str; 7] = [
    "System",
    "System.Collections",
    "System.Collections.Concurrent",
    "System.Collections.Generic",
    "System.Collections.Immutable",
    "System.Linq",
    "System.Threading.Tasks",
];

pub struct Namespaces {
    declared: FxHashSet<Name>,
    projects: Projects,
    razor: Classes,
    problems: Problems,
}

impl Namespaces {
    pub fn new(layout: &Layout<'_>) -> Namespaces {
        let namespaces = layout.files.iter().flat_map(|file| file.facts.packages());
        let mut problems = Problems::default();
        let projects = Projects::new(layout.configs, &mut problems);
        Namespaces {
            razor: Classes::new(layout, &projects),
            projects,
            problems,
            declared: namespaces.flat_map(lineage).collect(),
        }
    }

    fn namespace_of<'a>(&'a self, file: SourceFile<'a>) -> &'a str {
        match self.razor.of(file.path) {
            Some(class) => &class.namespace,
            None => own_namespace(file),
        }
    }
}

impl ModuleResolver for Namespaces {
    /// A file with one namespace is placed in it. One with several is at the root and nests them
    /// itself.
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let around = lineage(self.namespace_of(file));
        let project = self.projects.targets.folder_of(file.path);
        let global_usings = RULES.realm.with(Name::of(project.unwrap_or_default()).0);
        let mut open_spaces = around.clone();
        open_spaces.push(global_usings);
        let mut modules = vec![
            (Name::of("System"), Module::Standard),
            (Name::of("global"), Module::Space(RULES.realm)),
        ];
        for using in project
            .into_iter()
            .flat_map(|project| &self.projects.usings[project])
        {
            let space = RULES.realm.descend(using.name.split('.'));
            match &using.alias {
                _ if !self.declared.contains(&space) => {}
                Some(alias) => modules.push((Name::of(alias), Module::Space(space))),
                None => open_spaces.push(space),
            }
        }
        let mut placement = Placement {
            space: around[0],
            parents: around,
            open_spaces,
            modules: modules.into(),
            facade: global_usings,
            ..self.projects.targets.placement(file.path)
        };
        if let Some(class) = self.razor.of(file.path) {
            // A space of its own keeps its class apart from those of its neighbours.
            placement.space = class.space.child(Name::GLOB);
            placement.facade = class.space;
            placement.open_spaces.insert(0, class.space);
            placement
                .open_spaces
                .extend(self.razor.imports_of(file.path));
        }
        placement
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        if let Specifier::Component(tag) = specifier {
            let component = self.razor.component(file.path, tag);
            return component.map_or(Module::Undecided, Module::Space);
        }
        let specifier = specifier.text();
        let mut candidates = lineage(self.namespace_of(file))
            .into_iter()
            .rev()
            .map(|outer| outer.descend(specifier.split('.')));
        match candidates.find(|space| self.declared.contains(space)) {
            Some(space) => Module::Space(space),
            None if DECLARED_NAMESPACES.contains(&specifier) => Module::Standard,
            None => Module::Dependency {
                key: RULES.realm.descend(specifier.split('.')),
                in_prelude: specifier.starts_with("System."),
            },
        }
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

fn own_namespace<'f>(file: SourceFile<'f>) -> &'f str {
    match file.facts.packages().next() {
        Some(only) if file.facts.outline.len() == 1 => only,
        _ => "",
    }
}

fn lineage(namespace: &str) -> Vec<Name> {
    RULES.realm.lineage(namespace.split('.'))
}
