//! Where the module rules fell short, so that uses may be missing.

use fgd_facts::{BuildProblem, Expr, Module};

use super::{File, Site};
use crate::Graph;

impl Graph {
    /// The build files that could not be followed, sorted by path.
    pub fn build_problems(&self) -> Vec<&BuildProblem> {
        let resolvers = self.module_resolvers.iter().flatten();
        let mut problems: Vec<_> = resolvers.flat_map(|resolver| resolver.problems()).collect();
        problems.sort_unstable();
        problems.dedup();
        problems
    }
}

impl<'g> File<'g> {
    /// The build files above this one that could not be followed.
    pub fn build_problems(self) -> impl Iterator<Item = &'g BuildProblem> {
        let resolver = self.graph.module_resolvers[self.unit.source.language].as_deref();
        let problems = resolver
            .into_iter()
            .flat_map(|resolver| resolver.problems());
        problems.filter(move |problem| problem.bears_on(self.path()))
    }

    /// One use for each import that should name a module of the project, and names none.
    pub fn unresolved_imports(self) -> Vec<Site<'g>> {
        let mut missing = Vec::new();
        if self.unit.modules.contains(&Module::Missing) {
            missing.extend(
                self.sites()
                    .filter(|site| site.kind().is_import() && site.imports_missing_module()),
            );
            missing.dedup_by_key(|site| site.specifier());
        }
        missing
    }
}

impl Site<'_> {
    fn imports_missing_module(self) -> bool {
        let facts = self.file.facts();
        let mut expr = self.data().expr;
        loop {
            match facts[expr] {
                Expr::Member { base, .. } => expr = base,
                Expr::Import(import) => {
                    return self.file.unit.modules[import.index()] == Module::Missing;
                }
                _ => return false,
            }
        }
    }
}
