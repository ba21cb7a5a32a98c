//! The rule files, and the index that finds the rules for a name.

mod format;
mod operand;
mod pattern;

use std::sync::{LazyLock, OnceLock};

use fgd_facts::Name;
use fgd_graph::wiring::FrameworkId;
use rustc_hash::FxHashMap;

pub use self::format::*;
pub use self::operand::{Operand, Selector, Start, Step};
pub use self::pattern::Patterns;

struct RuleFile {
    /// The folder that it lies in, which is the realm of the languages that it applies to.
    ecosystem: &'static str,
    name: &'static str,
    text: &'static str,
}

const FILES: &[RuleFile] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));

/// Each ecosystem's rules are read when its first file is resolved.
static RULE_SETS: LazyLock<FxHashMap<Name, OnceLock<RuleSet>>> = LazyLock::new(|| {
    let realms = FILES.iter().map(|file| Name::of(file.ecosystem));
    realms.map(|realm| (realm, OnceLock::new())).collect()
});

pub fn name(framework: FrameworkId) -> &'static str {
    FILES[usize::from(framework.0)].name
}

/// The rules for the languages of one realm.
#[derive(Default)]
pub struct RuleSet {
    rules: Vec<Rule>,
    /// The positions in `rules`, by the last name of each of their patterns.
    by_last_name: FxHashMap<Name, Vec<usize>>,
    pub hooks: Vec<(Hook, FrameworkId)>,
    pub file_routes: Vec<(FileRoutes, FrameworkId)>,
    pub template_files: Vec<TemplateFiles>,
    /// The end of a path, and the prefix of that file's routes.
    pub file_prefixes: Vec<(String, String)>,
    pub by_name: Vec<ByName>,
}

impl RuleSet {
    pub fn of(realm: Name) -> Option<&'static RuleSet> {
        Some(RULE_SETS.get(&realm)?.get_or_init(|| RuleSet::read(realm)))
    }

    fn read(realm: Name) -> RuleSet {
        let mut set = RuleSet::default();
        for (id, file) in (0..).map(FrameworkId).zip(FILES) {
            if Name::of(file.ecosystem) != realm {
                continue;
            }
            let framework: Framework = toml_edit::de::from_str(file.text)
                .unwrap_or_else(|error| panic!("the rules of {}: {error}", file.name));
            set.hooks.extend(framework.hook.map(|hook| (hook, id)));
            let file_routes = framework.file_routes.into_iter();
            set.file_routes
                .extend(file_routes.map(|routes| (routes, id)));
            set.template_files.extend(framework.template_files);
            set.file_prefixes.extend(framework.file_prefixes);
            set.by_name.extend(framework.by_name);
            for mut rule in framework.rules {
                rule.framework = id;
                set.add(rule);
            }
        }
        set
    }

    fn add(&mut self, rule: Rule) {
        let position = self.rules.len();
        for name in rule.on.last_names().chain(rule.extends.last_names()) {
            let positions = self.by_last_name.entry(Name::of(name)).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
        self.rules.push(rule);
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn has_rules_for(&self, last_name: Name) -> bool {
        self.by_last_name.contains_key(&last_name)
    }

    /// The rules with a pattern that ends as `path` does.
    pub fn candidates(&self, path: &str) -> impl Iterator<Item = &Rule> {
        let positions = self.by_last_name.get(&Name::of(last_name(path)));
        let positions = positions.into_iter().flatten();
        positions.map(|&position| &self.rules[position])
    }
}

/// The `get` of `fastapi.FastAPI.get`.
pub fn last_name(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, last)| last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_file_is_read_for_some_language() {
        for file in FILES {
            let realm = Name::of(file.ecosystem);
            let languages = fgd_languages::ALL.iter();
            let realms: Vec<_> = languages.map(|language| language.rules().realm).collect();
            assert!(realms.contains(&realm), "{} is no realm", file.ecosystem);
        }
    }
}
