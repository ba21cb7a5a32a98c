//! What an import names, and the members of a module.

use std::cmp::Reverse;

use fgd_facts::{FileId, Module, Name, Namespace, Overloads, Visibility, path};
use smallvec::SmallVec;

use crate::Wanted;
use crate::postings::key;
use crate::resolve::types::outside::Provenance;
use crate::resolve::types::ty::{DeclRef, Env, Ty};
use crate::resolve::{Decls, Resolver};
use crate::unit::Origin;

pub type Files = SmallVec<[FileId; 4]>;

impl Resolver<'_> {
    /// A module that `importer` knows as `name`, which is empty for an import.
    pub fn module(&mut self, importer: FileId, module: Module, name: Name) -> Ty {
        match self.locate(module, importer) {
            Module::External | Module::Dependency { .. } => Ty::External(name, Provenance::Scope),
            Module::Standard => Ty::Standard(name),
            Module::Missing | Module::Undecided => Ty::Unknown,
            read @ (Module::Space(_) | Module::File(_)) => Ty::Module(read),
        }
    }

    /// What a dependency turned out to be. One that nobody has looked for yet is recorded as
    /// wanted, and counts as unread.
    fn locate(&mut self, module: Module, importer: FileId) -> Module {
        let Module::Dependency { key, in_prelude } = module else {
            return module;
        };
        self.depend(key::dependency(key));
        self.depend(key::LIBRARIES);
        match self.graph.located.get(&key) {
            Some(&located) => located,
            None => {
                if self.wanted.iter().all(|wanted| wanted.key != key) {
                    self.wanted.push(Wanted { key, importer });
                }
                if in_prelude {
                    Module::Standard
                } else {
                    Module::External
                }
            }
        }
    }

    /// The prelude is flat, so a name is looked for there whatever path of the standard library
    /// leads to it.
    pub fn standard_member(&mut self, name: Name, namespace: Namespace) -> Ty {
        self.builtin(self.home.id, name, namespace)
            .known()
            .unwrap_or(Ty::Standard(name))
    }

    /// `module.name`. A library may have more than could be read of it, so there a miss is
    /// external.
    pub fn module_member(&mut self, space: Name, name: Name, namespace: Namespace) -> Ty {
        let found = self.space_member(space, name, namespace);
        if found.is_known() || !self.is_library(space) {
            return found;
        }
        Ty::presumed_outside(name, namespace)
    }

    pub fn is_library(&mut self, space: Name) -> bool {
        if self.graph.libraries.is_empty() {
            return false;
        }
        let files = self.files_of(space);
        !files.is_empty() && files.iter().all(|&it| self.origin(it) == Origin::Library)
    }

    pub fn space_member(&mut self, space: Name, name: Name, namespace: Namespace) -> Ty {
        let declared = self.direct_member(self.home.id, space, name, namespace);
        if declared.is_known() || name == Name::MODULE_VALUE {
            return declared;
        }
        // After `module.exports = cart`, the module has the members of `cart`.
        if let Some(exported) = self.module_value(space, Namespace::all()).known() {
            let exported = self.value_of(exported);
            if let Some(found) = self.member(exported, name, namespace).known() {
                return found;
            }
        }
        self.reexported_member(space, name, namespace)
    }

    /// What a module is when it is called or extended, if it says.
    pub fn module_value(&mut self, space: Name, namespace: Namespace) -> Ty {
        let decls = self.space_decls(space, Name::MODULE_VALUE, namespace);
        self.settle(decls, namespace, Env::EMPTY, false)
    }

    /// A declaration in the space, or else a submodule.
    pub fn direct_member(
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
        if !namespace.intersects(Namespace::TYPE | Namespace::VALUE) {
            return Ty::Unknown;
        }
        let child = space.child(name);
        if self.space_exists(child) {
            Ty::Module(Module::Space(child))
        } else {
            Ty::Unknown
        }
    }

    /// Those of `decls`, which share a name and a space, that a name written in `viewer` means.
    pub fn visible_from(&mut self, viewer: FileId, mut decls: Decls) -> Decls {
        if self.unit(viewer).rules.visibility == Visibility::Includes {
            return self.visible_through_includes(decls);
        }
        // Modules that are built apart may each have a class of the same full name.
        let has_target = self.unit(viewer).placement.target != Name::default();
        if decls.len() > 1 && (has_target || self.rules.overloads == Overloads::Distinct) {
            self.keep_compiled_against(viewer, &mut decls);
            let target = self.unit(viewer).placement.target;
            decls.sort_by_key(|decl| {
                let unit = self.unit(decl.file);
                let path = &unit.source.path;
                (
                    unit.placement.target != target,
                    Reverse(path::shared_depth(path, &self.home.source.path)),
                    path.matches('/').count(),
                )
            });
        }
        decls
    }

    /// Keeps the declarations whose build targets `viewer` is compiled against. If there are none
    /// and several targets have a copy, nothing says which is meant.
    fn keep_compiled_against(&mut self, viewer: FileId, decls: &mut Decls) {
        self.decl(DeclRef::module(viewer));
        let placement = &self.unit(viewer).placement;
        let no_target = Name::default();
        if placement.target == no_target {
            return;
        }
        let target_of = |decl: &DeclRef| self.unit(decl.file).placement.target;
        let is_seen = |decl: &DeclRef| {
            let target = target_of(decl);
            target == no_target || placement.sees.binary_search(&target).is_ok()
        };
        let first = target_of(&decls[0]);
        if decls.iter().any(|decl| target_of(decl) != first) {
            decls.retain(|decl| is_seen(decl));
        }
    }

    /// The declarations of `name` that any file shares through `space`, in the order of their
    /// paths.
    pub fn space_decls(&mut self, space: Name, name: Name, namespace: Namespace) -> Decls {
        let mut decls = Decls::new();
        for file in self.files_under(key::member(space, name)) {
            let unit = self.unit(file);
            for id in unit.shared_decls(space, name) {
                if name == Name::CONSTRUCTOR || unit.facts()[id].namespace.intersects(namespace) {
                    decls.push(DeclRef { file, id });
                }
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
        files.retain(|file| self.unit(*file).is_in(space));
        files
    }

    fn space_exists(&mut self, space: Name) -> bool {
        let keys = [key::files_of(space), key::files_below(space)];
        keys.into_iter().any(|key| {
            self.depend(key);
            let mut files = self.graph.declared.files(key);
            files.any(|file| self.unit(file).placement_keys().any(|own| own == key))
        })
    }
}
