//! Which file a JavaScript or TypeScript import names, going by `tsconfig.json` and `package.json`.
//!
//! `oxc_resolver` has the rules. It is shown the indexed files as they would be once installed, and
//! where that finds nothing, as they would be once built.

mod compilers;
mod outputs;
mod packages;
mod tree;
mod workspaces;

use std::sync::{Arc, PoisonError, RwLock};

use fgd_facts::{Name, path};
use oxc_resolver::{
    ResolveContext, ResolveError, ResolveOptions, ResolverGeneric, TsConfig, TsconfigDiscovery,
};
use rustc_hash::FxHashMap;

pub use self::compilers::may_configure_compiler;
pub use self::packages::{Packages, package_name};
use self::tree::{Tree, View};
pub use self::tree::{is_declaration, without_ending};
use crate::{BuildFiles, Problems};

/// Conditions of `exports` under which packages offer their sources, or what is closest to them.
const CONDITIONS: [&str; 5] = ["source", "svelte", "development", "module", "node"];
/// The conditions of `exports` to fall back on when the importer's own lead to no file of the
/// project.
const LAST_CONDITIONS: [&str; 5] = ["import", "require", "types", "browser", "react-native"];
const MAIN_FIELDS: [&str; 6] = ["source", "svelte", "main", "module", "types", "typings"];

/// Any JSON file may be one that a `tsconfig.json` extends: see [`may_configure_compiler`].
pub fn is_build_file(file_name: &str) -> bool {
    let is_json = path::extension(file_name) == "json" && !file_name.contains("-lock.");
    is_json || file_name == workspaces::PNPM_FILE
}

/// Whether a file for which [`is_build_file`] holds has anything to say.
pub fn matters(file_name: &str, text: &str) -> bool {
    matches!(
        file_name,
        "package.json" | workspaces::LERNA_FILE | workspaces::PNPM_FILE
    ) || may_configure_compiler(file_name, text)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Import,
    Require,
}

#[derive(Clone, PartialEq)]
pub enum Found {
    File(Arc<str>),
    /// One of Node's own modules.
    BuiltIn,
    /// The build files map it into the project, where there is no such file.
    Missing,
    /// It is a package of the project or a published one, depending on settings elsewhere.
    Undecided,
    /// The build files do not lead into the project.
    Nothing,
}

pub struct Project {
    tree: Arc<Tree>,
    packages: Packages,
    /// By [`Style`], the files as installed and then as built.
    resolvers: [[ResolverGeneric<View>; 2]; 2],
    last_resort: ResolverGeneric<View>,
    /// `moduleSuffixes` changes what even a relative path means.
    has_suffixes: bool,
    /// The answers for specifiers that are not relative, which a package's files mostly share.
    known: RwLock<FxHashMap<Name, Found>>,
}

impl Project {
    pub fn new<'a>(
        sources: impl Iterator<Item = &'a str>,
        files: BuildFiles<'_>,
        problems: &mut Problems,
    ) -> Project {
        let packages = Packages::new(files, problems);
        let compilers = compilers::read(files, problems);
        let has_suffixes = compilers
            .iter()
            .any(|(_, config)| config["compilerOptions"]["moduleSuffixes"].is_array());
        let tree = Arc::new(Tree::new(sources, &packages, &compilers));

        let installed = ResolverGeneric::new_with_file_system(View::installed(&tree), options(&[]));
        let outputs = compilers::outputs(&compilers, &installed, problems);
        let built =
            ResolverGeneric::new_with_file_system(View::built(&tree, outputs), options(&[]));
        let resolvers = ["import", "require"].map(|style| {
            [&installed, &built].map(|resolver| resolver.clone_with_options(options(&[style])))
        });
        Project {
            last_resort: built.clone_with_options(options(&LAST_CONDITIONS)),
            tree,
            packages,
            resolvers,
            has_suffixes,
            known: RwLock::default(),
        }
    }

    pub fn packages(&self) -> &Packages {
        &self.packages
    }

    /// The source file at a path that may lack its ending, have that of the compiled file, or be a
    /// folder with an index.
    pub fn source_at(&self, path: &str) -> Option<&Arc<str>> {
        self.tree.source(path).or_else(|| self.tree.index(path))
    }

    /// For `share.ts`, `share.ios.ts` and their like in React Native, the path that they have in
    /// common, and whether `file` is for one platform only.
    pub fn platform_group<'f>(&self, file: &'f str) -> Option<(&'f str, bool)> {
        self.tree.platform_group(file)
    }

    pub fn resolve(&self, importer: &str, specifier: &str, style: Style) -> Found {
        if is_relative(specifier) {
            return self.resolve_relative(importer, specifier, style);
        }
        let compiler = self.compiler_of(importer);
        let compiler_path = compiler.as_ref().and_then(|config| config.path().to_str());
        let key = Name::of(self.packages.folder_of(importer))
            .child(Name::of(compiler_path.unwrap_or_default()))
            .child(Name::of(specifier))
            .with(style as u64);
        if let Some(found) = self
            .known
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
        {
            return found.clone();
        }
        let found = self.resolve_bare(importer, specifier, style, compiler.as_deref());
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert(found).clone()
    }

    fn resolve_relative(&self, importer: &str, specifier: &str, style: Style) -> Found {
        let names_a_folder = matches!(path::file_name(specifier), "" | "." | "..");
        // Nearly every relative import names a file outright, which takes no more than a lookup.
        if !names_a_folder
            && !self.has_suffixes
            && let Some(path) = path::join(path::parent(importer), specifier)
            && let Some(file) = self.tree.source(&path)
        {
            return Found::File(file.clone());
        }
        let compiler = self.compiler_of(importer);
        let [installed, built] = &self.resolvers[style as usize];
        let mut resolvers = vec![installed];
        // `require("..")` means a package's entry, and `require("../dist/a")` its output.
        if names_a_folder || specifier.split('/').any(outputs::is_usual_folder) {
            resolvers.push(built);
        }
        self.first_found(&resolvers, importer, specifier, compiler.as_deref())
            .unwrap_or(Found::Missing)
    }

    fn resolve_bare(
        &self,
        importer: &str,
        specifier: &str,
        style: Style,
        compiler: Option<&TsConfig>,
    ) -> Found {
        let is_aliased = compiler.is_some_and(|config| compilers::has_alias(config, specifier));
        let name = package_name(specifier);
        if !is_aliased && self.packages.prefers_published(importer, name) {
            return Found::Nothing;
        }
        if !is_aliased && self.packages.may_prefer_published(importer, name) {
            return Found::Undecided;
        }
        let is_own = is_aliased || self.packages.leads_inside(importer, specifier);
        let [installed, built] = &self.resolvers[style as usize];
        let resolvers = [installed, built, &self.last_resort];
        let tried = if is_own {
            &resolvers[..]
        } else {
            &resolvers[..1]
        };
        match self.first_found(tried, importer, specifier, compiler) {
            Some(found) => found,
            // With `"@*": ["src/*"]`, a scoped package still comes from `node_modules`.
            None if is_own && !self.packages.is_published(importer, name) => Found::Missing,
            None => Found::Nothing,
        }
    }

    fn first_found(
        &self,
        resolvers: &[&ResolverGeneric<View>],
        importer: &str,
        specifier: &str,
        compiler: Option<&TsConfig>,
    ) -> Option<Found> {
        let folder = tree::absolute(path::parent(importer));
        resolvers.iter().find_map(|resolver| {
            let mut consulted = ResolveContext::default();
            match resolver.resolve_with_context(&folder, specifier, compiler, &mut consulted) {
                Ok(found) => self.tree.source_of(found.path()).map(Found::File),
                Err(ResolveError::Builtin { .. }) => Some(Found::BuiltIn),
                Err(_) => None,
            }
        })
    }

    fn compiler_of(&self, file: &str) -> Option<Arc<TsConfig>> {
        self.resolvers[0][0]
            .find_tsconfig(tree::absolute(file))
            .ok()?
    }
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

fn options(conditions: &[&str]) -> ResolveOptions {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let compiled = tree::COMPILED.map(|(output, sources)| (output.to_owned(), owned(sources)));
    ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: owned(&[&CONDITIONS, conditions].concat()),
        extensions: owned(&tree::ENDINGS),
        extension_alias: compiled.into(),
        main_fields: owned(&MAIN_FIELDS),
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}
