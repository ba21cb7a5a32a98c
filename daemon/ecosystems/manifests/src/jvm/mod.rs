//! Maven modules and Gradle projects: which are on the class path of which.

mod gradle;
mod maven;

pub use self::gradle::gradle_coordinates;
pub use self::maven::{Coordinates, Pom};
use crate::{BuildFiles, Problems, Targets};

pub fn is_build_file(file_name: &str) -> bool {
    file_name == "pom.xml" || file_name.trim_end_matches(".kts").ends_with(".gradle")
}

pub fn targets(files: BuildFiles<'_>, problems: &mut Problems) -> Targets {
    let mut dependencies = maven::dependencies(files, problems);
    for (folder, named) in gradle::dependencies(files, problems) {
        dependencies.entry(folder).or_default().extend(named);
    }
    Targets::new(&dependencies)
}
