use std::path::{Path, PathBuf};

/// The root of the repository that holds `folder`, or `folder` itself when there is none.
pub fn repository_around(folder: &Path) -> PathBuf {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(folder).to_owned()
}
