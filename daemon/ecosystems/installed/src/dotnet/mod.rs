//! The namespaces of .NET's reference assemblies, and of the NuGet packages that have been restored.

mod metadata;
mod signatures;
mod stubs;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;

use self::metadata::Metadata;
use crate::disk::{self, Disk};
use crate::library::Content;
use crate::{Library, Package, Part, Request};

const PACKS: [&str; 2] = ["Microsoft.NETCore.App.Ref", "Microsoft.AspNetCore.App.Ref"];
const USUAL_ROOTS: [&str; 4] = [
    "/usr/share/dotnet",
    "/usr/lib/dotnet",
    "/usr/local/share/dotnet",
    r"C:\Program Files\dotnet",
];
const MAX_ASSEMBLY_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct References {
    /// By the folder of a project, the assemblies that it is compiled against.
    of_projects: FxHashMap<PathBuf, Vec<(PathBuf, Package)>>,
    /// By the path of an assembly.
    namespaces: FxHashMap<PathBuf, Vec<String>>,
}

/// The types of one namespace.
pub struct Types {
    namespace: String,
    assemblies: Vec<PathBuf>,
}

impl References {
    pub fn find(&mut self, disk: &mut Disk<'_>, request: Request<'_>) -> Option<Library> {
        let origin = request.origin_folder(disk);
        let is_project = |folder: &&Path| {
            self.of_projects.contains_key(*folder)
                || disk::list(folder)
                    .iter()
                    .any(|file| disk::has_extension(file, "csproj"))
        };
        let project = origin
            .ancestors()
            .take_while(|folder| folder.starts_with(disk.root))
            .find(is_project)?;
        let references = self
            .of_projects
            .entry(project.to_owned())
            .or_insert_with(|| assemblies(disk, project));
        let namespace = request.specifier;
        let mut declaring = references.iter().filter(|(assembly, _)| {
            let declared = self
                .namespaces
                .entry(assembly.clone())
                .or_insert_with(|| namespaces_of(assembly).unwrap_or_default());
            declared.iter().any(|own| own == namespace)
        });
        let (first, package) = declaring.next()?;
        let types = Types {
            namespace: namespace.to_owned(),
            assemblies: [first]
                .into_iter()
                .chain(declaring.map(|(assembly, _)| assembly))
                .cloned()
                .collect(),
        };
        Some(Library::new(
            &first.join(namespace),
            package.clone(),
            Content::Assemblies(types),
        ))
    }
}

impl Types {
    /// One file of C# for each assembly.
    pub fn parts(&self) -> Vec<Part> {
        let stub = |assembly: &PathBuf| {
            Some(Part::Written {
                path: format!("{}/{}.cs", disk::spelled(assembly), self.namespace),
                text: stubs::namespace(&Metadata::parse(&read(assembly)?)?, &self.namespace),
            })
        };
        self.assemblies.iter().filter_map(stub).collect()
    }
}

fn read(assembly: &Path) -> Option<Vec<u8>> {
    disk::read_bytes(assembly, MAX_ASSEMBLY_BYTES)
}

fn namespaces_of(assembly: &Path) -> Option<Vec<String>> {
    let bytes = read(assembly)?;
    Some(
        stubs::namespaces(&Metadata::parse(&bytes)?)
            .into_iter()
            .map(str::to_owned)
            .collect(),
    )
}

/// Those that `dotnet restore` has listed for the project's last target, then those of .NET itself.
fn assemblies(disk: &mut Disk<'_>, project: &Path) -> Vec<(PathBuf, Package)> {
    let assets = disk
        .read_watched(&project.join("obj/project.assets.json"))
        .unwrap_or_default();
    let assets: Value = serde_json::from_str(&assets).unwrap_or_default();
    let entries = |value| Value::as_object(value).into_iter().flatten();
    let target = entries(&assets["targets"]).rfind(|(name, _)| !name.contains('/'));
    let mut assemblies = Vec::new();
    for (id, library) in target
        .into_iter()
        .flat_map(|(_, libraries)| entries(libraries))
    {
        let (name, version) = id.split_once('/').unwrap_or((id, ""));
        for (file, _) in entries(&library["compile"]).filter(|(file, _)| file.ends_with(".dll")) {
            let mut stores = entries(&assets["packageFolders"]).map(|(store, _)| Path::new(store));
            assemblies.extend(stores.find_map(|store| {
                let assembly = store.join(id.to_lowercase()).join(file);
                assembly
                    .is_file()
                    .then(|| (assembly, Package::new(name, version, store)))
            }));
        }
    }
    let own_names: Vec<_> = assemblies
        .iter()
        .map(|(assembly, _)| disk::name_of(assembly).to_owned())
        .collect();
    let of_packs = reference_packs(target.map_or("", |(name, _)| name));
    assemblies.extend(
        of_packs
            .into_iter()
            .filter(|(assembly, _)| !own_names.iter().any(|own| own == disk::name_of(assembly))),
    );
    assemblies
}

/// The assemblies of the newest packs for `framework`, such as `net8.0`, or else of the newest.
fn reference_packs(framework: &str) -> Vec<(PathBuf, Package)> {
    let on_path = disk::program("dotnet").and_then(|program| Some(program.parent()?.to_owned()));
    let mut roots = disk::variable_folder("DOTNET_ROOT")
        .into_iter()
        .chain(on_path)
        .chain(disk::in_home(".dotnet"))
        .chain(USUAL_ROOTS.map(PathBuf::from));
    let Some(root) = roots.find(|root| root.join("packs").is_dir()) else {
        return Vec::new();
    };
    let mut assemblies = Vec::new();
    for pack in PACKS {
        let rank = |folder: &PathBuf| {
            (
                folder.join("ref").join(framework).is_dir(),
                disk::version_order(disk::name_of(folder)),
            )
        };
        if let Some(folder) = disk::list(&root.join("packs").join(pack))
            .into_iter()
            .max_by_key(rank)
        {
            let package = Package::new(pack, disk::name_of(&folder), &root);
            let files = disk::list_deep(&folder.join("ref"), "dll");
            assemblies.extend(files.into_iter().map(|file| (file, package.clone())));
        }
    }
    assemblies
}
