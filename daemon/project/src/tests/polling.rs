use std::fs::{self, File};
use std::time::Duration;

use super::{Scratch, view};
use crate::Options;

/// Folders of these sizes are each polled in another way.
const SIZES: [usize; 3] = [2, 20, 600];

#[test]
fn a_poll_finds_each_kind_of_change_and_lists_nothing_else() {
    let scratch = Scratch::new();
    for size in SIZES {
        for number in 0..size {
            scratch.write(&format!("of{size}/file{number}.txt"), "before");
        }
    }
    scratch.write(".gitignore", "");
    let options = Options {
        always_sweep: true,
        ..Options::default()
    };
    let projects = scratch.open("home", options);
    let settle = || {
        // A stamp counts once it is a clock tick old, and a folder's once a poll has confirmed it.
        std::thread::sleep(Duration::from_millis(40));
        view(&projects, &scratch.root);
        view(&projects, &scratch.root);
    };
    let files_with = |word| {
        view(&projects, &scratch.root)
            .snapshot
            .files_with_word(word)
            .join(" ")
    };
    for size in SIZES {
        let path = format!("of{size}/file1.txt");
        let place = scratch.root.join(&path);
        settle();
        let modified = place.metadata().unwrap().modified().unwrap();
        scratch.write(&path, "edited");
        let file = File::options().write(true).open(&place).unwrap();
        file.set_modified(modified).unwrap();
        // Windows has no time of the last change, apart from the one that was just set back.
        if cfg!(unix) {
            assert_eq!(files_with("edited"), path);
        }

        settle();
        let moved = format!("of{size}/moved.txt");
        fs::rename(&place, scratch.root.join(&moved)).unwrap();
        let after_move = view(&projects, &scratch.root);
        assert_eq!(after_move.snapshot.files_with_word("edited"), [&moved]);
        assert_eq!(after_move.refresh.unwrap().scanned, 1);

        settle();
        scratch.write(".gitignore", "moved.txt");
        assert_eq!(files_with("edited"), "");
        settle();
        fs::remove_file(scratch.root.join(&moved)).unwrap();
        scratch.write(".gitignore", "");
    }
}
