//! Which file an import names. Each file is a space of its own, which it shares only with its
//! declaration file.

mod aliases;
mod conventions;
mod spaces;
mod templates;

use fgd_facts::{
    BuildProblem, Layout, Module, ModuleResolver, Name, Outline, Placement, SourceFile, Specifier,
    path,
};
use fgd_manifests::Problems;
use fgd_manifests::node::{self, Found, Project, Style};
use rustc_hash::FxHashSet;

use self::aliases::Aliases;
use self::conventions::Conventions;
use self::spaces::Spaces;
use self::templates::Templates;
pub use self::templates::template_namespace;
use crate::RULES;

/// Whatever is wrong with the build files, these are dependencies.
const FRAMEWORKS: [&str; 3] = ["react", "vue", "svelte"];
/// No package can have a name that starts with one of these, so they are aliases.
const ALIAS_PREFIXES: [&str; 4] = ["@/", "~/", "/", "$lib/"];

pub fn is_config(file_name: &str) -> bool {
    node::is_build_file(file_name) || aliases::is_bundler_config(file_name)
}

pub fn config_matters(file_name: &str, text: &str) -> bool {
    node::matters(file_name, text)
        || aliases::is_bundler_config(file_name)
        || file_name == conventions::UNI_APP_PAGES
}

pub struct Modules {
    project: Project,
    spaces: Spaces,
    aliases: Aliases,
    conventions: Conventions,
    templates: Templates,
    /// Whether any file declares something for every other.
    has_globals: bool,
    /// The packages whose types the project declares itself.
    ambient_modules: FxHashSet<Name>,
    problems: Problems,
}

impl Modules {
    pub fn new(layout: &Layout<'_>) -> Modules {
        let mut problems = Problems::default();
        let paths = layout.files.iter().map(|file| file.path);
        let project = Project::new(paths, layout.configs, &mut problems);
        let spaces = Spaces::new(layout);
        let has_globals = layout.files.iter().any(|file| {
            let mut outline = file.facts.outline();
            outline.any(|entry| matches!(entry, Outline::GlobalFile | Outline::GlobalBlock))
        });
        let outlines = layout.files.iter().flat_map(|file| file.facts.outline());
        let ambient_modules = outlines
            .filter_map(|entry| match entry {
                Outline::AmbientModule(specifier) => Some(Name::of(specifier)),
                _ => None,
            })
            .collect();
        let conventions = Conventions::new(layout, project.packages());
        Modules {
            aliases: Aliases::new(layout, project.packages(), &conventions, &mut problems),
            conventions,
            templates: Templates::new(layout, &spaces),
            project,
            spaces,
            has_globals,
            ambient_modules,
            problems,
        }
    }

    fn find(&self, importer: &str, specifier: &str, style: Style) -> Module {
        // With a query or a loader, a bundler makes something else of the file.
        if specifier.contains(['?', '!']) {
            return Module::External;
        }
        let found = self.project.resolve(importer, specifier, style);
        if let Found::File(file) = &found {
            return self.module_of(file, specifier);
        }
        if self.ambient_modules.contains(&Name::of(specifier)) {
            return Module::Space(RULES.realm.child(Name::of(specifier)));
        }
        let aliased = self.aliases.paths(importer, specifier);
        if let Some(file) = aliased.iter().find_map(|path| self.project.source_at(path)) {
            return self.module_of(file, specifier);
        }
        let packages = self.project.packages();
        let package = node::package_name(specifier);
        let is_alias = ALIAS_PREFIXES
            .iter()
            .any(|prefix| specifier.starts_with(prefix));
        let is_published = found == Found::BuiltIn || packages.is_published(importer, package);
        if (is_asset(specifier) && !is_published) || is_generated(specifier) {
            Module::External
        } else if found == Found::Missing || is_alias || (!aliased.is_empty() && !is_published) {
            Module::Missing
        } else if found == Found::Undecided || (!is_published && self.may_be_own(importer, package))
        {
            Module::Undecided
        } else {
            Module::Dependency {
                key: RULES
                    .realm
                    .descend([packages.folder_of(importer), specifier]),
                in_prelude: false,
            }
        }
    }

    /// Whether a package that no build file accounts for could still be the project's.
    fn may_be_own(&self, importer: &str, package: &str) -> bool {
        !FRAMEWORKS.contains(&package)
            && (package.starts_with('#')
                || self.problems.bear_on(importer)
                || self.project.packages().has_unlinked(importer, package))
    }

    /// `./share` reaches `share.ios.ts` and `share.android.ts` alike; `./share.ios` only the first.
    fn module_of(&self, file: &str, specifier: &str) -> Module {
        let names_the_platform = |is_specific: bool| {
            is_specific
                && path::file_name(node::without_ending(specifier))
                    == path::file_name(node::without_ending(file))
        };
        Module::Space(match self.project.platform_group(file) {
            Some((group, is_specific)) if !names_the_platform(is_specific) => {
                Spaces::of_group(group)
            }
            _ => self.spaces.of(file),
        })
    }
}

impl ModuleResolver for Modules {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        let platforms = self.project.platform_group(file.path);
        let group = platforms.map(|(group, _)| Spaces::of_group(group));
        let mut open_spaces = Vec::from_iter(self.has_globals.then_some(RULES.realm));
        open_spaces.extend(self.conventions.auto_imports_for(file.path));
        Placement {
            space: self.spaces.of(file.path),
            also_in: group
                .into_iter()
                .chain(self.conventions.auto_imports_from(file.path))
                .collect(),
            open_spaces,
            facade: RULES.realm,
            inactive: platforms.is_some_and(|(_, is_specific)| is_specific),
            ..Placement::default()
        }
    }

    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module {
        let space_of = |path: &str| Module::Space(self.spaces.of(path));
        match specifier {
            Specifier::Globals => Module::Space(RULES.realm),
            Specifier::Beside(url) => self.templates.file(file.path, url),
            Specifier::OwnScript if path::extension(file.path) != "wxml" => {
                self.templates.component_of(file.path)
            }
            Specifier::OwnScript => {
                let script = format!("{}.js", node::without_ending(file.path));
                self.project
                    .source_at(&script)
                    .map_or(Module::Undecided, |script| space_of(script))
            }
            Specifier::Component(tag) => self
                .conventions
                .component(file.path, tag)
                .map_or(Module::Undecided, space_of),
            Specifier::Required(text) => self.find(file.path, text, Style::Require),
            written => self.find(file.path, written.text(), Style::Import),
        }
    }

    fn problems(&self) -> &[BuildProblem] {
        self.problems.all()
    }
}

/// Whether a specifier names a file that holds no code.
fn is_asset(specifier: &str) -> bool {
    const EXTENSIONS: &str = "json css scss sass less styl wxss svg png jpg jpeg gif webp avif \
         ico woff woff2 ttf mp3 mp4 html md mdx txt yaml yml toml graphql gql wasm node";
    let extension = path::extension(specifier);
    !extension.is_empty() && EXTENSIONS.split(' ').any(|known| known == extension)
}

/// SvelteKit's `./$types` and React Router's `./+types/home` exist only once they have run.
fn is_generated(specifier: &str) -> bool {
    specifier.starts_with("./$types") || specifier.starts_with("./+types/")
}
