//! The members of modules: spaces, their submodules, and glob imports.

use fgd_facts::{FileId, Flags, Module, Name, Namespace};
use smallvec::SmallVec;

use crate::postings::key;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Question, Resolver};

pub type Files = SmallVec<[FileId; 4]>;

impl Resolver<'_> {
    pub fn module(&mut self, module: Module, name: Name) -> Ty {
        match module {
            Module::Dependency {
                in_prelude: true, ..
            } => Ty::Standard(name),
            Module::External | Module::Dependency { .. } => Ty::External(name),
            Module::Missing | Module::Undecided => Ty::Unknown,
            Module::Standard => Ty::Standard(name),
            Module::Space(_) | Module::File(_) => Ty::Module(module),
        }
    }

    /// The prelude is flat, so a name is looked for there whatever path of the standard library
    /// leads to it.
    pub fn standard_member(&mut self, name: Name, namespace: Namespace) -> Ty {
        self.builtin(self.home.id, name, namespace)
            .known()
            .unwrap_or(Ty::Standard(name))
    }

    pub fn space_member(&mut self, space: Name, name: Name, namespace: Namespace) -> Ty {
        if let Some(found) = self
            .direct_member(self.home.id, space, name, namespace)
            .known()
        {
            return found;
        }
        if name == Name::MODULE_VALUE {
            return Ty::Unknown;
        }
        if let Some(value) = self.module_value(space, Namespace::all()).known() {
            let value = self.value_of(value);
            if let Some(found) = self.member(value, name, namespace).known() {
                return found;
            }
        }
        let sources = self.ask_guarded(Question::SpaceGlobs(space), |this| {
            let globs = this.space_decls(space, Name::GLOB, Namespace::all());
            this.glob_closure(globs)
        });
        self.member_of_any(self.home.id, sources, name, namespace)
    }

    /// What a module is when it is called or extended, if it says.
    pub fn module_value(&mut self, space: Name, namespace: Namespace) -> Ty {
        let decls = self.space_decls(space, Name::MODULE_VALUE, namespace);
        self.settle(decls, namespace, Env::EMPTY, false)
    }

    /// A declaration in the space, or else a submodule.
    fn direct_member(
        &mut self,
        viewer: FileId,
        space: Name,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let decls = self.space_decls(space, name, namespace);
        let decls = self.visible_from(viewer, decls);
        if let Some(found) = self.settle(decls, namespace, Env::EMPTY, false).known() {
            return found;
        }
        let child = space.child(name);
        let exists =
            namespace.intersects(Namespace::TYPE | Namespace::VALUE) && self.space_exists(child);
        if exists {
            Ty::Module(Module::Space(child))
        } else {
            Ty::Unknown
        }
    }

    /// The declarations of `name` that any file shares through `space`, in the order of their
    /// paths.
    pub fn space_decls(&mut self, space: Name, name: Name, namespace: Namespace) -> Decls {
        let mut decls = Decls::new();
        for file in self.files_under(key::member(space, name)) {
            let unit = self.unit(file);
            for &(scope, _) in unit.spaces.iter().filter(|entry| entry.1 == space) {
                let shared = unit.facts().bound(scope, name).iter().filter(|&&id| {
                    let decl = &unit.facts()[id];
                    !decl.flags.contains(Flags::FILE_LOCAL)
                        && (name == Name::CONSTRUCTOR || decl.namespace.intersects(namespace))
                });
                decls.extend(shared.map(|&id| DeclRef { file, id }));
            }
        }
        decls
    }

    /// The files that may answer a key, in the order of their paths.
    pub fn files_under(&mut self, key: Name) -> Files {
        self.depend(key);
        let mut files: Files = self.graph.declared.files(key).collect();
        files.sort_unstable_by_key(|&file| &self.unit(file).source.path);
        files
    }

    /// The files whose top level is `space`.
    pub fn files_of(&mut self, space: Name) -> Files {
        let mut files = self.files_under(key::files_of(space));
        files.retain(|file| self.unit(*file).placement.space == space);
        files
    }

    fn space_exists(&mut self, space: Name) -> bool {
        [key::files_of(space), key::files_below(space)]
            .into_iter()
            .any(|key| {
                self.depend(key);
                self.graph
                    .declared
                    .files(key)
                    .any(|file| self.unit(file).placement_keys().any(|own| own == key))
            })
    }

    /// Everything that these glob imports draw from, through any number of further ones, as a
    /// tuple.
    pub fn glob_closure(&mut self, globs: Decls) -> Ty {
        let mut sources: Vec<Ty> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut queue = std::collections::VecDeque::from_iter(globs);
        while let Some(glob) = queue.pop_front() {
            let target = self.decl(glob).value;
            let source = self.value(glob.file, target);
            if source.is_known() && !matches!(source, Ty::External(_)) && seen.insert(source) {
                sources.push(source);
                if let Ty::Module(Module::Space(space)) = source {
                    queue.extend(self.space_decls(space, Name::GLOB, Namespace::all()));
                }
            }
        }
        self.tuple(&sources)
    }

    /// The first of the `sources` of glob imports that has the name.
    pub fn member_of_any(
        &mut self,
        viewer: FileId,
        sources: Ty,
        name: Name,
        namespace: Namespace,
    ) -> Ty {
        let mut outside = Ty::Unknown;
        for source in self.items(sources) {
            let found = match source {
                Ty::Module(Module::Space(space)) => {
                    self.direct_member(viewer, space, name, namespace)
                }
                _ => self.member(source, name, namespace),
            };
            match source {
                _ if found.is_known() && !found.is_external() => return found,
                // A module of the project imports the name from outside. Any other source only may
                // have it.
                Ty::Module(_) if !outside.is_known() => outside = found,
                _ => {}
            }
        }
        outside
    }
}
