//! From edits of decoded text to edits of the bytes on disk, so that everything else in a file
//! stays as it is: its encoding, its byte-order mark, its line ends and its invalid bytes.

use fgd_proto::rpc::{FileEdit, Splice};
use fgd_toolkit::{Context, Place, ToolError};
use memchr::memmem;
use xxhash_rust::xxh3::xxh3_64;

use super::edits::{Edit, Plan};

pub fn of(plan: &Plan<'_>, old: &str, context: &Context<'_>) -> Result<Vec<FileEdit>, ToolError> {
    if let Some(path) = context.changed_files().first() {
        return Err(not_written(path, "changed during this call; ask again"));
    }
    let file_edit = |edits: &[Edit<'_>]| {
        let path = edits[0].at.path;
        let bytes = std::fs::read(context.project.root().join(path))
            .map_err(|error| not_written(path, &format!("cannot be read: {error}")))?;
        // Read after the bytes, it shows that they are those which the edits were made for.
        match context.snapshot().text(path) {
            Ok(now) if now.text == *edits[0].at.source => {}
            Ok(_) => return Err(not_written(path, "changed during this call; ask again")),
            Err(error) => return Err(not_written(path, &format!("cannot be edited: {error}"))),
        }
        let splices = splices(&bytes, old, edits).ok_or_else(|| {
            not_written(path, "is not UTF-8 or UTF-16, so names in it must be ASCII")
        })?;
        let moved = plan.moves.iter().find(|moved| moved.from == path);
        Ok(FileEdit {
            path: path.to_owned(),
            hash: xxh3_64(&bytes),
            splices,
            new_path: moved.map(|moved| moved.to.clone()).unwrap_or_default(),
        })
    };
    plan.by_file().map(file_edit).collect()
}

fn not_written(path: &str, reason: &str) -> ToolError {
    ToolError::failed(("Nothing was written: ", Place::file(path), " ", reason, "."))
}

/// Decoding neither makes nor hides an occurrence of the name, so the nth in the text is the nth
/// in the bytes.
fn splices(bytes: &[u8], old: &str, edits: &[Edit<'_>]) -> Option<Vec<Splice>> {
    let encoding = Encoding::of(bytes);
    let old_bytes = encoding.encode(old)?;
    let in_text = starts(edits[0].at.source.as_bytes(), old.as_bytes(), 1);
    let in_bytes = starts(bytes, &old_bytes, encoding.unit_bytes());
    if in_text.len() != in_bytes.len() {
        return None;
    }
    let splice = |edit: &Edit<'_>| {
        let index = in_text.binary_search(&(edit.at.offset as usize)).ok()?;
        Some(Splice {
            offset: in_bytes[index] as u64,
            length: old_bytes.len() as u64,
            replacement: encoding.encode(&edit.new)?,
        })
    };
    edits.iter().map(splice).collect()
}

/// Where `needle` starts at a multiple of `unit`, overlapping matches included.
fn starts(haystack: &[u8], needle: &[u8], unit: usize) -> Vec<usize> {
    let finder = memmem::Finder::new(needle);
    let find_from = |from: usize| Some(from + finder.find(&haystack[from..])?);
    std::iter::successors(find_from(0), |start| find_from(start + 1))
        .filter(|start| start % unit == 0)
        .collect()
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 {
        to_bytes: fn(u16) -> [u8; 2],
    },
    /// Such as Latin-1. It is only known to agree with ASCII.
    Legacy,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xff, 0xfe, ..] => Encoding::Utf16 {
                to_bytes: u16::to_le_bytes,
            },
            [0xfe, 0xff, ..] => Encoding::Utf16 {
                to_bytes: u16::to_be_bytes,
            },
            _ if str::from_utf8(bytes).is_ok() => Encoding::Utf8,
            _ => Encoding::Legacy,
        }
    }

    fn unit_bytes(self) -> usize {
        if matches!(self, Encoding::Utf16 { .. }) {
            2
        } else {
            1
        }
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Encoding::Utf16 { to_bytes } => Some(text.encode_utf16().flat_map(to_bytes).collect()),
            Encoding::Legacy if !text.is_ascii() => None,
            Encoding::Utf8 | Encoding::Legacy => Some(text.into()),
        }
    }
}
