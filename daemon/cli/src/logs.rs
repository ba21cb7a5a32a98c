//! `fgd logs`.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::time::Duration;

use anyhow::Context;
use fgd_client::Home;

use super::output::{notice, print};

pub fn show(home: &Home, lines: usize, follow: bool) -> anyhow::Result<()> {
    let path = home.log_file();
    if !path.exists() && !follow {
        notice(format_args!(
            "No daemon has written {} yet.",
            path.display()
        ));
        return Ok(());
    }
    let current = if path.exists() {
        fs::read(&path)
    } else {
        Ok(Vec::new())
    };
    let current = current.with_context(|| format!("cannot read {}", path.display()))?;
    let both = [
        fs::read(home.previous_log_file())
            .unwrap_or_default()
            .as_slice(),
        &current,
    ]
    .concat();
    let all: Vec<&[u8]> = both.split_inclusive(|byte| *byte == b'\n').collect();
    print(&all[all.len().saturating_sub(lines)..].concat())?;
    if !follow {
        return Ok(());
    }
    let mut position = current.len() as u64;
    loop {
        std::thread::sleep(Duration::from_millis(200));
        let Ok(mut file) = File::open(&path) else {
            continue;
        };
        if file.metadata()?.len() < position {
            // The log was rotated.
            position = 0;
        }
        let mut added = Vec::new();
        file.seek(SeekFrom::Start(position))?;
        position += file.read_to_end(&mut added)? as u64;
        print(&added)?;
    }
}
