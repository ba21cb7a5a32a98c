//! Opens files safely and turns their bytes into text. Every read of a project's file goes through
//! here.

use std::borrow::Cow;
use std::fs::{Metadata, OpenOptions};
use std::io::{self, Read};
use std::path::Path;

use crate::Skip;

pub const MAX_FILE_BYTES: u64 = 2 << 20;
const SNIFFED_BYTES: usize = 4096;

/// A file's decoded content, with its line endings as they are on disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// Relative to the root, links resolved.
    pub path: String,
    pub text: String,
    /// Some bytes were not valid text, and are U+FFFD here.
    pub replaced: bool,
    /// The file differs from what the snapshot indexed, so the snapshot's lines and offsets may not
    /// fit it.
    pub changed: bool,
}

impl Text {
    pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<Text, Skip> {
        let (text, replaced) = decode(&bytes)?;
        Ok(Text {
            path: path.to_owned(),
            text: text.into_owned(),
            replaced,
            changed: false,
        })
    }
}

/// The text of a small file that steers indexing, such as an ignore file. A line with a NUL, as
/// PowerShell's `>>` leaves, must not void the others.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    let (bytes, _) = read_bytes(path).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The text, and whether bytes were replaced in it.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), Skip> {
    let (text, _, replaced) = encoding_rs::UTF_8.decode(bytes);
    let start = &text.as_bytes()[..text.len().min(SNIFFED_BYTES)];
    if start.contains(&0) {
        Err(Skip::Binary)
    } else {
        Ok((text, replaced))
    }
}

pub(crate) enum ReadFailure {
    Gone,
    Skipped(Skip),
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> ReadFailure {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Gone,
            _ => Self::Skipped(Skip::Unreadable),
        }
    }
}

/// The bytes of a regular file, and its metadata from before they were read. Never blocks or
/// follows a final link.
pub(crate) fn read_bytes(path: &Path) -> Result<(Vec<u8>, Metadata), ReadFailure> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOFOLLOW | libc::O_NOCTTY,
    );
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::custom_flags(
        &mut options,
        0x0020_0000, /* FILE_FLAG_OPEN_REPARSE_POINT */
    );
    let file = options
        .read(true)
        .open(path)
        .map_err(|error| match path.symlink_metadata() {
            Ok(metadata) if !metadata.is_file() => ReadFailure::Skipped(Skip::NotAFile),
            _ => error.into(),
        })?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadFailure::Skipped(Skip::NotAFile));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(ReadFailure::Skipped(Skip::TooLarge));
    }
    // What is appended from now on changes the metadata, and is read next time.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok((bytes, metadata))
}
