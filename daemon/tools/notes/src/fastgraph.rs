//! Brings in a project's `.fastgraph/memory.sqlite`. Each note and checkpoint comes in once, and
//! the file is only copied.

use std::error::Error;
use std::fs;
use std::io::Read;
use std::path::Path;

use fgd_facts::path;
use fgd_toolkit::ToolError;
use rusqlite::{Connection, Row};

use super::{Anchor, Note, Notebook, stable_hash};
use fgd_diff::State;
use fgd_store::{Checkpoint, stamp_of};

const FOLDER: &str = ".fastgraph";
/// The latest notes may be in the write-ahead log alone.
const FILES: [&str; 2] = ["memory.sqlite", "memory.sqlite-wal"];
const MAX_BLOB_BYTES: u64 = 128 << 20;
/// A larger id is not kept, so that the ids after it cannot overflow.
const MAX_ID: i64 = 1 << 40;

struct Memory {
    notes: Vec<Note>,
    highest_id: i64,
    checkpoints: Vec<(Checkpoint, Vec<u8>)>,
}

impl Notebook<'_> {
    pub(super) fn import_fastgraph(&mut self) -> Result<(), ToolError> {
        let root = self.context.project.root();
        let folder = root.join(FOLDER);
        let Some(stamp) = stamp_of(&folder.join(FILES[0])) else {
            self.tree.fastgraph = None;
            return Ok(());
        };
        let version = stable_hash(&format!("{stamp:?} {:?}", stamp_of(&folder.join(FILES[1]))));
        if self
            .tree
            .fastgraph
            .as_ref()
            .is_some_and(|(seen, _)| *seen == version)
        {
            return Ok(());
        }
        let is_settled = self
            .read(|tables, id| tables.settled(id))?
            .contains(&version);
        let error = match (!is_settled).then(|| read(&folder)) {
            None => None,
            Some(Ok(memory)) => self.merge(memory, version).map(|()| None)?,
            Some(Err(cause)) => Some(format!(
                "{FOLDER}/{} was not imported, and was left as it is: {cause}",
                FILES[0]
            )),
        };
        self.tree.fastgraph = Some((version, error));
        Ok(())
    }

    pub(super) fn fastgraph_error(&self) -> Option<String> {
        self.tree.fastgraph.as_ref()?.1.clone()
    }

    fn merge(
        &mut self,
        Memory {
            mut notes,
            highest_id,
            checkpoints,
        }: Memory,
        version: i64,
    ) -> Result<(), ToolError> {
        self.keep_new(&mut notes)?;
        let graph = self.context.graph();
        for note in &mut notes {
            // FastGraph has a symbol for each file, named after its stem.
            let file = graph
                .file(note.anchor.path())
                .filter(|file| note.anchor.name() == path::stem(file.path()));
            let file = file.filter(|file| {
                file.symbols()
                    .all(|symbol| symbol.name() != note.anchor.name())
            });
            note.trail
                .places
                .extend(file.map(|file| Anchor::of(file.module())));
        }
        let root = self.context.project.root().to_string_lossy();
        let settle = |tables: &fgd_store::Tables<'_>, notebook| {
            for (checkpoint, state) in checkpoints {
                if tables.settle(
                    notebook,
                    stable_hash(&format!("{}\0{}", checkpoint.label, checkpoint.created_at)),
                )? {
                    tables.add_checkpoint(
                        notebook,
                        &Checkpoint {
                            root: root.to_string(),
                            ..checkpoint
                        },
                        &state,
                    )?;
                }
            }
            tables.skip_ids(notebook, highest_id + 1)?;
            tables.settle(notebook, version).map(drop)
        };
        self.add(notes, settle).map(drop)
    }
}

fn read(folder: &Path) -> Result<Memory, Box<dyn Error>> {
    // Opening the file in place would write beside it.
    let scratch = tempfile::tempdir()?;
    for name in FILES {
        match fs::symlink_metadata(folder.join(name)) {
            Ok(metadata) if metadata.is_file() && !folder.is_symlink() => {
                std::io::copy(
                    &mut fs::File::open(folder.join(name))?,
                    &mut fs::File::create(scratch.path().join(name))?,
                )?;
            }
            Ok(_) => return Err("it is a link, or no regular file".into()),
            Err(_) => {}
        }
    }
    let database = Connection::open(scratch.path().join(FILES[0]))?;
    // The file came with the project, and a view in it could run for ever.
    database.set_db_config(
        rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
        false,
    )?;
    let notes = "SELECT id, anchor_type || ':' || anchor_key, kind, body, source, created_at \
         FROM notes ORDER BY id";
    let checkpoints = "SELECT label, ref, created_at, symbol_blob FROM graph_snapshot ORDER BY id";
    let highest_id = database.query_row(
        "SELECT seq FROM sqlite_sequence WHERE name = 'notes'",
        [],
        |row| row.get(0),
    );
    Ok(Memory {
        notes: database
            .prepare(notes)?
            .query_map([], note)?
            .collect::<Result<_, _>>()?,
        highest_id: highest_id.ok().filter(|&id| id < MAX_ID).unwrap_or(0),
        checkpoints: database
            .prepare(checkpoints)?
            .query_map([], checkpoint)?
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()?,
    })
}

fn note(row: &Row<'_>) -> rusqlite::Result<Note> {
    let (id, written, kind, body, source, created_at): (i64, String, String, String, String, f64) =
        row.try_into()?;
    let anchor = Anchor::parse(&written);
    // Nothing in that file enforces its own rules. Such a note is kept, on the project.
    let body = if anchor.is_some() {
        body
    } else {
        format!("{body}\n(written on {written})")
    };
    let kind = super::known_kind(&kind)
        .unwrap_or(super::DEFAULT_KIND)
        .to_owned();
    let id = if id < MAX_ID { id } else { 0 };
    Ok(Note {
        id,
        anchor: anchor.unwrap_or_default(),
        kind,
        body,
        source,
        created_at,
        ..Note::default()
    })
}

/// None for a format that FastGraph itself no longer reads.
fn checkpoint(row: &Row<'_>) -> rusqlite::Result<Option<(Checkpoint, Vec<u8>)>> {
    let (label, reference, created_at, blob): (String, String, f64, Vec<u8>) = row.try_into()?;
    let mut text = String::new();
    let is_whole = flate2::read::ZlibDecoder::new(&blob[..])
        .take(MAX_BLOB_BYTES)
        .read_to_string(&mut text)
        .is_ok();
    let mut lines = text.split('\n');
    if !is_whole || lines.next() != Some("fg-snap/1") {
        return Ok(None);
    }
    let symbols = lines.filter_map(|line| {
        let (kind, key) = line.split_once('\t')?;
        let anchor = Anchor::parse(&format!("symbol:{}", key.replace(r"\\", r"\")))?;
        Some((
            anchor.path().to_owned(),
            anchor.name().to_owned(),
            kind.to_owned(),
        ))
    });
    let symbols: Vec<_> = symbols.collect();
    let checkpoint = Checkpoint {
        label,
        reference,
        created_at,
        symbols: symbols.len() as u32,
        ..Checkpoint::default()
    };
    Ok(Some((checkpoint, State::of_names(symbols).to_bytes())))
}
