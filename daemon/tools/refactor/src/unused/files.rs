//! The files that something other than an import loads.

use fgd_facts::{DeclId, Outline, UseKind, path};
use fgd_graph::File;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::conventions;
use super::marks::Reach;
use super::packages::Packages;

/// Where liveness starts among the product's files.
pub fn entries<'g>(product: &[File<'g>], packages: &Packages<'_>) -> Vec<Reach<'g>> {
    let orphans: Vec<_> = product.par_iter().map(|&file| is_orphan(file)).collect();
    let mut orphans_lead_by: FxHashMap<&str, isize> = FxHashMap::default();
    for (file, &is_orphan) in product.iter().zip(&orphans) {
        *orphans_lead_by
            .entry(path::parent(file.path()))
            .or_default() += if is_orphan { 1 } else { -1 };
    }
    let package_roots = packages.roots();
    let mut entries = Vec::new();
    for (&file, is_orphan) in product.iter().zip(orphans) {
        let folder = path::parent(file.path());
        let loads_files = conventions::of(file).implicit_uses.loads_files;
        // Plugins, commands and migrations fill folders in which hardly anything is imported.
        let is_scanned = orphans_lead_by[folder] > 0 && loads_files;
        let is_tool_setting = package_roots.contains(folder) && loads_files;
        if packages.is_internal_interface(file) {
            // All who can import a package that is not published are in the graph.
            entries.push(Reach::Itself(file.module()));
        } else if packages.is_interface(file) {
            entries.push(Reach::Whole(file.module()));
        } else if is_script(file) {
            entries.push(Reach::Itself(file.module()));
        } else if conventions::is_conventional(file)
            || file.facts().syntax_error.is_some()
            || (is_orphan && (is_scanned || is_tool_setting || acts_when_loaded(file)))
        {
            entries.push(Reach::Whole(file.module()));
        }
    }
    entries
}

/// Whether no other file imports it or uses anything in it.
fn is_orphan(file: File<'_>) -> bool {
    let is_used_elsewhere = |symbol: fgd_graph::Symbol<'_>| match symbol.using_files() {
        0 => false,
        1 => symbol.incoming().iter().any(|edge| edge.site.file != file),
        _ => true,
    };
    // Most files are shown to be in use by the count alone.
    !file.symbols().any(|symbol| symbol.using_files() > 1)
        && file.importers().is_empty()
        && !file.symbols().any(is_used_elsewhere)
}

/// `if __name__ == "__main__":`
fn is_script(file: File<'_>) -> bool {
    file.facts().outline().any(|entry| entry == Outline::Script)
}

/// Whether its top level makes a call as a statement, which is what a program does.
fn acts_when_loaded(file: File<'_>) -> bool {
    let is_component = conventions::of(file)
        .implicit_uses
        .component_files
        .has(file.path());
    let mut calls = file.sites().filter(|site| site.kind() == UseKind::Call);
    !is_component && calls.any(|site| site.owner().decl == DeclId::MODULE)
}
