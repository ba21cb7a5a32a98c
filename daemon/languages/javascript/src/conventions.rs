//! Which names JavaScript reserves, which it uses without naming them, and what a library
//! publishes.

use fgd_facts::{Capitals, Conventions, ImplicitUses, Names, Naming, Package, Packaging};
use serde_json::Value;

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "arguments await break case catch class const continue debugger default delete do \
             else enum eval export extends false finally for function if implements import in \
             instanceof interface let new null package private protected public return static \
             super switch this throw true try typeof var void while with yield",
        ),
        members_may_be_reserved: true,
        dollar_is_letter: true,
        capitals: Capitals::Component,
        has_file_scopes: true,
        merges_declarations: true,
        types_match_by_shape: true,
        fixed_methods: Names("toJSON"),
        override_marks: Names("override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        special_names: Names("_ __* default"),
        hooks: Names("to* valueOf then next return throw handleEvent *Callback"),
        entry_files: Names("*.d *.worker service-worker sw"),
        template_files: Names("*.astro *.html *.wxml"),
        component_files: Names("*.vue *.nvue *.svelte"),
        index_file: Some("index"),
        loads_files: true,
        modules_are_values: true,
        inert_bases: Names("Object Error"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("package.json"),
        is_application,
        entry_paths,
        // Top-level names are published through the entry files.
        publishes: |symbol| !symbol.is_top_level && !symbol.is_hidden(),
    },
};

fn manifest(package: &Package<'_>) -> Value {
    serde_json::from_str(package.build.unwrap_or_default()).unwrap_or_default()
}

fn is_private(manifest: &Value) -> bool {
    manifest["private"] == true
}

/// A package whose entries are all uncompiled TypeScript is for its workspace alone, unless it says
/// how it is published.
fn is_application(package: &Package<'_>) -> bool {
    let manifest = manifest(package);
    let paths = entry_paths(package);
    let is_source = |path: &String| Names("*.ts *.tsx").has(path) && !path.ends_with(".d.ts");
    let is_packed = !manifest["files"].is_null() || !manifest["publishConfig"].is_null();
    is_private(&manifest) || paths.is_empty() || (paths.iter().all(is_source) && !is_packed)
}

fn entry_paths(package: &Package<'_>) -> Vec<String> {
    let manifest = manifest(package);
    let mut paths = Vec::new();
    for key in Names("main module types typings browser exports bin").words() {
        add_strings(&manifest[key], &mut paths);
    }
    // The packages of a workspace are private, and their importers are in the graph.
    if is_private(&manifest) {
        paths.retain(|path| !path.contains('*'));
    }
    paths
}

fn add_strings(value: &Value, strings: &mut Vec<String>) {
    match value {
        Value::String(text) => strings.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|it| add_strings(it, strings)),
        Value::Object(entries) => entries.values().for_each(|it| add_strings(it, strings)),
        _ => {}
    }
}
