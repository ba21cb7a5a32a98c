//! Which conventions hold for a file.

use fgd_facts::{Conventions, Names, path};
use fgd_graph::File;

/// The stems that generators give to their files in any language, and the folders that hold those.
const GENERATED_FILES: Names<'_> = Names("*.pb *.gen *_gen *.g *.Designer *generated*");
const GENERATED_FOLDERS: Names<'_> = Names("*generated* third_party");

pub fn of(file: File<'_>) -> &'static Conventions {
    let own = file.rules().conventions;
    if own.implicit_uses.template_files.has(file.path()) {
        &Conventions::OPEN
    } else {
        own
    }
}

/// Whether a tool or a framework loads the file for its name or its folder.
pub fn is_conventional(file: File<'_>) -> bool {
    let entry_files = of(file).implicit_uses.entry_files;
    let stem = path::stem(file.path());
    let mut folders = path::parent(file.path()).split('/');
    entry_files.has(stem)
        || entry_files.has(path::file_name(file.path()))
        || fgd_frameworks::is_loaded_by_name(file)
        || GENERATED_FILES.has(stem)
        || folders.any(|folder| GENERATED_FOLDERS.has(folder))
}

/// Whether the file stands for its folder.
pub fn is_index(file: File<'_>) -> bool {
    of(file).implicit_uses.index_file == Some(path::stem(file.path()))
}
