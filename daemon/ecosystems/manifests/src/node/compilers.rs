//! `tsconfig.json`, `jsconfig.json` and the files that they extend.

use fgd_facts::path;
use oxc_resolver::{ResolveError, ResolverGeneric, TsConfig};
use serde_json::Value;

use super::outputs::Outputs;
use super::tree::{self, View};
use crate::formats::json_strings;
use crate::{BuildFiles, Problems};

/// A configuration can extend a file of any name, so others are known by what they hold.
pub fn may_configure_compiler(file_name: &str, text: &str) -> bool {
    let has_key = |key| text.contains(key);
    path::extension(file_name) == "json"
        && file_name != "package.json"
        && (is_named_as_one(file_name) || has_key("\"compilerOptions\"") || has_key("\"extends\""))
}

fn is_named_as_one(file_name: &str) -> bool {
    file_name.starts_with("tsconfig") || file_name.starts_with("jsconfig")
}

/// Each configuration, by its path.
pub fn read<'a>(files: BuildFiles<'a>, problems: &mut Problems) -> Vec<(&'a str, Value)> {
    let mut configs = Vec::new();
    // `.eslintrc.json` has `extends` too, and its faults are not the compiler's.
    let mut of_others = Problems::default();
    for &(file, text) in files {
        let name = path::file_name(file);
        if is_named_as_one(name)
            || (may_configure_compiler(name, text) && text.contains("\"compilerOptions\""))
        {
            configs.push((file, problems.json(file, text)));
        } else if may_configure_compiler(name, text) {
            configs.push((file, of_others.json(file, text)));
        }
    }
    configs
}

/// Where each configuration has its sources compiled to. Also notes those that cannot be followed.
pub fn outputs(
    configs: &[(&str, Value)],
    resolver: &ResolverGeneric<View>,
    problems: &mut Problems,
) -> Outputs {
    let mut outputs = Vec::new();
    for (file, json) in configs {
        if !is_named_as_one(path::file_name(file)) {
            continue;
        }
        let config = match resolver.resolve_tsconfig(tree::absolute(file)) {
            Ok(config) => config,
            Err(error) => {
                problems.add(
                    file,
                    format_args!("is no valid configuration: {}", cause(&error)),
                );
                continue;
            }
        };
        check_bases(file, json, configs, problems);
        let is_circular =
            |error: &ResolveError| matches!(error, ResolveError::TsconfigCircularExtend(_));
        if config
            .diagnostics()
            .iter()
            .any(|diagnostic| is_circular(&diagnostic.error))
        {
            problems.add(file, "extends itself");
        }
        let options = &config.compiler_options;
        let folders = [&options.out_dir, &options.declaration_dir]
            .into_iter()
            .flatten();
        for output in folders.filter_map(|folder| tree::relative(folder)) {
            let sources = source_folders(file, json, &config);
            outputs.extend(sources.into_iter().map(|sources| (output.clone(), sources)));
        }
    }
    outputs.retain(|(output, _)| !output.is_empty());
    Outputs(outputs)
}

fn cause(error: &ResolveError) -> &str {
    match error {
        ResolveError::TsconfigLoadFailed { source, .. } => cause(source),
        // Its position is in the text that the resolver was shown, not in the file.
        ResolveError::Json(json) => json.message.split(" at line").next().unwrap_or_default(),
        _ => "it cannot be loaded",
    }
}

/// Notes a base that is named by its path and is not in the project.
fn check_bases(file: &str, json: &Value, configs: &[(&str, Value)], problems: &mut Problems) {
    let exists = |base: &str| {
        let is_base = |known: &str| {
            known
                .strip_prefix(base)
                .is_some_and(|rest| matches!(rest, "" | ".json" | "/tsconfig.json"))
        };
        configs.iter().any(|(known, _)| is_base(known))
    };
    // A framework or a package manager makes these: `./.nuxt/tsconfig.json`.
    let is_generated = |base: &str| {
        base.split('/')
            .any(|name| name.starts_with('.') || name == "node_modules")
    };
    for written in json_strings(&json["extends"]).filter(|base| super::is_relative(base)) {
        match path::join(path::parent(file), written) {
            None => problems.add(
                file,
                format_args!("extends {written}, which is outside the project"),
            ),
            Some(base) if base.is_empty() || exists(&base) || is_generated(&base) => {}
            Some(_) => problems.add(file, format_args!("extends {written}, which was not found")),
        }
    }
}

/// `rootDir`, or else the folders that the compiler may work it out to be.
fn source_folders(file: &str, json: &Value, config: &TsConfig) -> Vec<String> {
    let folder = path::parent(file);
    if let Some(root) = json["compilerOptions"]["rootDir"].as_str() {
        return path::join(folder, root.trim_start_matches("${configDir}"))
            .into_iter()
            .collect();
    }
    let included = config
        .include
        .iter()
        .flatten()
        .filter_map(|pattern| tree::relative(pattern));
    let before_wildcard = |pattern: String| {
        let plain = pattern.split('/').take_while(|name| !name.contains('*'));
        plain.collect::<Vec<_>>().join("/")
    };
    included
        .map(before_wildcard)
        .chain([folder.to_owned()])
        .collect()
}

/// Whether a pattern of `paths` other than `*` leads `specifier` into the project.
pub fn has_alias(config: &TsConfig, specifier: &str) -> bool {
    let matches = |pattern: &str| match pattern.split_once('*') {
        Some((prefix, suffix)) => {
            pattern != "*" && specifier.starts_with(prefix) && specifier.ends_with(suffix)
        }
        None => pattern == specifier,
    };
    let is_own = |target: &std::path::PathBuf| !target.iter().any(|name| name == "node_modules");
    let mut patterns = config
        .compiler_options
        .paths
        .iter()
        .flat_map(|paths| paths.iter());
    patterns.any(|(pattern, targets)| matches(pattern) && targets.iter().any(is_own))
}
