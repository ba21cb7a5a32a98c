//! Opens files safely and turns their bytes into text. Every read of a project's file goes through
//! here.

use std::borrow::Cow;
use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Read};
use std::path::Path;

use crate::Skip;

/// A larger file is not indexed. SQLite's amalgamation has about 9 MiB.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// A larger file is not even searched for whole words.
pub(crate) const MAX_SEARCHED_BYTES: u64 = 256 << 20;
const SNIFFED_BYTES: usize = 4096;

/// A file's decoded content. Its line ends are those on disk, unless they are lone CRs.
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
        let text = match text {
            // Nearly every file is its own text, and then needs no copy.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).map_err(|_| Skip::Binary)?
            }
            text => text.into_owned(),
        };
        Ok(Text {
            path: path.to_owned(),
            text,
            replaced,
            changed: false,
        })
    }
}

/// The text of a small file that steers indexing, such as an ignore file. A line with a NUL, as
/// PowerShell's `>>` leaves, must not void the others.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    let (bytes, _) = read_bytes(path, MAX_FILE_BYTES).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Some(with_line_feeds(text).into_owned())
}

/// The text, and whether bytes were replaced in it.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), Skip> {
    if is_binary(bytes) {
        return Err(Skip::Binary);
    }
    let (text, _, replaced) = encoding_rs::UTF_8.decode(bytes);
    let text = with_line_feeds(text);
    if fgd_search::is_private_key(&text) {
        return Err(Skip::PrivateKey);
    }
    Ok((text, replaced))
}

/// Source may hold a NUL in a string, so it takes more than a few bytes that no text has.
fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    if !start.contains(&0) {
        return false;
    }
    let (start, ..) = encoding_rs::UTF_8.decode(start);
    let is_control = |character: &char| character.is_control() && !character.is_whitespace();
    let controls = start.chars().filter(is_control).count();
    controls > 3 + start.len() / 100 || 2 * controls >= start.len()
}

/// Turns lone CRs into LFs where they are the file's line ends. A stray one among LFs stays, so
/// that lines are numbered as git and grep number them. No offset moves.
fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let lone_returns: Vec<usize> = memchr::memchr_iter(b'\r', bytes)
        .filter(|offset| bytes.get(offset + 1) != Some(&b'\n'))
        .collect();
    if lone_returns.is_empty() || lone_returns.len() <= memchr::memchr_iter(b'\n', bytes).count() {
        return text;
    }
    let mut text = text.into_owned();
    for offset in lone_returns {
        text.replace_range(offset..=offset, "\n");
    }
    text.into()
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

/// The bytes of a regular file of at most `limit` bytes, and its metadata from before they were
/// read.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<(Vec<u8>, Metadata), ReadFailure> {
    let (file, metadata) = open(path)?;
    if metadata.len() > limit {
        return Err(ReadFailure::Skipped(Skip::TooLarge));
    }
    // What is appended from now on changes the metadata, and is read next time.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok((bytes, metadata))
}

/// Whether a file is binary, which its first bytes tell.
pub(crate) fn starts_as_binary(path: &Path) -> Result<bool, ReadFailure> {
    let (file, _) = open(path)?;
    let mut start = Vec::with_capacity(SNIFFED_BYTES);
    file.take(SNIFFED_BYTES as u64).read_to_end(&mut start)?;
    Ok(is_binary(&start))
}

/// Opens a regular file. It never blocks or follows a final link.
fn open(path: &Path) -> Result<(File, Metadata), ReadFailure> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        let flags = OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::NOCTTY;
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags.bits() as i32);
    }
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
    Ok((file, metadata))
}
