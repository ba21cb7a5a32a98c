//! Which notebook is a project's.

use std::path::Path;
use std::time::UNIX_EPOCH;

use fgd_facts::Name;
use fgd_git::Checkout;
use fgd_toolkit::Context;

use fgd_diff::{Sketch, clear_winner};
use fgd_store::{Home, NotebookId};

/// The share of its files that a folder must have, unchanged and at the same paths, to be a
/// vanished project's copy.
const LEAST_RESEMBLANCE: f32 = 0.5;

pub fn home_of(context: &Context<'_>) -> Home {
    let root = context.project.root();
    let main = Checkout::around(root).and_then(|checkout| checkout.main_folder());
    let place = main.as_deref().map_or(root, dunce::simplified);
    let mut sample = Sketch::default();
    for (path, file) in context.snapshot().files().filter(|_| context.view.complete) {
        file.hash.inspect(|hash| {
            sample.add(
                Name::of(path)
                    .with(u128::from_le_bytes(hash.0) as u64)
                    .short(),
            )
        });
    }
    Home {
        place: place.to_string_lossy().into_owned(),
        folder_id: folder_id(place),
        sample: serde_json::json!(sample).to_string(),
    }
}

/// The notebook at this place; else that of this very folder under an earlier name; else that of
/// the one vanished folder with mostly the same files.
pub fn notebook_at<'n>(
    home: &Home,
    notebooks: &'n [(NotebookId, Home)],
) -> Option<&'n (NotebookId, Home)> {
    let has_left = |known: &Home| folder_id(Path::new(&known.place)) != known.folder_id;
    let renamed = || {
        notebooks.iter().find(|(_, known)| {
            home.folder_id.is_some() && known.folder_id == home.folder_id && has_left(known)
        })
    };
    let copied = || {
        let alike = notebooks.iter().map(|notebook| {
            (
                sample_of(&notebook.1).similarity(&sample_of(home)),
                notebook,
            )
        });
        let has_vanished = |known: &Home| matches!(Path::new(&known.place).try_exists(), Ok(false));
        clear_winner(alike.filter(|(resemblance, (_, known))| {
            *resemblance >= LEAST_RESEMBLANCE && has_vanished(known)
        }))
    };
    notebooks
        .iter()
        .find(|(_, known)| known.place == home.place)
        .or_else(renamed)
        .or_else(copied)
}

/// An inode number alone is used again as soon as its folder is deleted.
fn folder_id(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let born = metadata
        .created()
        .ok()?
        .duration_since(UNIX_EPOCH)
        .ok()?
        .as_nanos();
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}:{born}"))
}

fn sample_of(home: &Home) -> Sketch {
    serde_json::from_str(&home.sample).unwrap_or_default()
}
