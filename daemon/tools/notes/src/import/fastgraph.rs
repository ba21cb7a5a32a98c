//! Brings in a project's `.fastgraph/memory.sqlite`. Each note and checkpoint comes in once, and
//! the file is only copied.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use fgd_diff::State;
use fgd_facts::path;
use fgd_store::{Checkpoint, stamp_of};
use fgd_toolkit::ToolError;
use flate2::read::ZlibDecoder;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Row};

use super::{SavedCheckpoint, add_checkpoints};
use crate::cache::lock;
use crate::note::{DEFAULT_KIND, known_kind, stable_hash};
use crate::{Anchor, Note, Notebook, NotebookWriter};

const FOLDER: &str = ".fastgraph";
const DATABASE: &str = "memory.sqlite";
/// The latest notes may be in the write-ahead log alone.
const LOG: &str = "memory.sqlite-wal";
const MAX_BLOB_BYTES: u64 = 128 << 20;
/// A larger id is not kept, so that the ids after it cannot overflow.
const MAX_ID: i64 = 1 << 40;

/// The version of the file that was last looked at, and why it could not be read.
#[derive(Default)]
pub struct FastGraphStatus {
    version: Option<i64>,
    error: Option<String>,
}

struct Memory {
    notes: Vec<Note>,
    highest_id: i64,
    checkpoints: Vec<SavedCheckpoint>,
}

impl FastGraphStatus {
    pub(super) fn is_outdated(&self, root: &Path) -> bool {
        self.version != version_in(root)
    }
}

/// A hash of the files' sizes and times; none when there is no database.
fn version_in(root: &Path) -> Option<i64> {
    let folder = root.join(FOLDER);
    let database = stamp_of(&folder.join(DATABASE))?;
    let log = stamp_of(&folder.join(LOG));
    Some(stable_hash(&format!("{database:?} {log:?}")))
}

impl Notebook<'_> {
    pub(crate) fn fastgraph_error(&self) -> Option<String> {
        lock(&self.tree).fastgraph.error.clone()
    }
}

impl NotebookWriter<'_> {
    pub(super) fn import_fastgraph(&mut self) -> Result<(), ToolError> {
        let root = self.context.project.root();
        if !lock(&self.tree).fastgraph.is_outdated(root) {
            return Ok(());
        }
        let mut status = FastGraphStatus {
            version: version_in(root),
            error: None,
        };
        if let Some(version) = status.version
            && !self
                .read(|tables, id| tables.settled(id))?
                .contains(&version)
        {
            match read(&root.join(FOLDER)) {
                Ok(memory) => self.merge(memory, version)?,
                Err(cause) => {
                    status.error = Some(format!(
                        "{FOLDER}/{DATABASE} was not imported, and was left as it is: {cause}"
                    ));
                }
            }
        }
        lock(&self.tree).fastgraph = status;
        Ok(())
    }

    fn merge(&mut self, mut memory: Memory, version: i64) -> Result<(), ToolError> {
        self.keep_new(&mut memory.notes)?;
        for note in &mut memory.notes {
            // FastGraph has a symbol for each file, named after its stem: `shop/cart.py#cart`.
            let name = note.anchor.name();
            if let Some(file) = self.context.graph().file(note.anchor.path())
                && name == path::stem(file.path())
                && file.symbols().all(|symbol| symbol.name() != name)
            {
                note.trail.places.push(Anchor::of(file.module()));
            }
        }
        for (checkpoint, _) in &mut memory.checkpoints {
            checkpoint.root = self.context.project.root().to_string_lossy().into_owned();
        }
        self.add(memory.notes, |tables, id| {
            add_checkpoints(tables, id, &memory.checkpoints)?;
            tables.skip_ids(id, memory.highest_id + 1)?;
            tables.settle(id, version)?;
            Ok(())
        })?;
        Ok(())
    }
}

fn read(folder: &Path) -> Result<Memory, Box<dyn Error>> {
    // Opening the file in place would write beside it.
    let scratch = tempfile::tempdir()?;
    for name in [DATABASE, LOG] {
        let source = folder.join(name);
        let Ok(metadata) = fs::symlink_metadata(&source) else {
            continue;
        };
        if !metadata.is_file() || folder.is_symlink() {
            return Err("it is a link, or no regular file".into());
        }
        io::copy(
            &mut File::open(source)?,
            &mut File::create(scratch.path().join(name))?,
        )?;
    }
    let database = Connection::open(scratch.path().join(DATABASE))?;
    // The file came with the project, and a view in it could run for ever.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;

    let mut notes = database.prepare(
        "SELECT id, anchor_type || ':' || anchor_key AS anchor, kind, body, source, created_at
        FROM notes ORDER BY id",
    )?;
    let notes = notes.query_map([], note)?.collect::<Result<_, _>>()?;
    let mut checkpoints = database
        .prepare("SELECT label, ref, created_at, symbol_blob FROM graph_snapshot ORDER BY id")?;
    let checkpoints = checkpoints
        .query_map([], checkpoint)?
        .filter_map(Result::transpose);
    let checkpoints = checkpoints.collect::<Result<_, _>>()?;
    let sequence = "SELECT seq FROM sqlite_sequence WHERE name = 'notes'";
    let highest_id = database.query_row(sequence, [], |row| row.get(0)).ok();
    let highest_id = highest_id.filter(|&id| id < MAX_ID).unwrap_or(0);
    Ok(Memory {
        notes,
        highest_id,
        checkpoints,
    })
}

fn note(row: &Row<'_>) -> rusqlite::Result<Note> {
    let id: i64 = row.get("id")?;
    let written_on: String = row.get("anchor")?;
    let kind: String = row.get("kind")?;
    let mut body: String = row.get("body")?;
    // Nothing in that file enforces its own rules. A note with a bad anchor is kept, on the project.
    let anchor = Anchor::parse(&written_on);
    if anchor.is_none() {
        body = format!("{body}\n(written on {written_on})");
    }
    Ok(Note {
        id: if id < MAX_ID { id } else { 0 },
        anchor: anchor.unwrap_or_default(),
        kind: known_kind(&kind).unwrap_or(DEFAULT_KIND).to_owned(),
        body,
        source: row.get("source")?,
        created_at: row.get("created_at")?,
        ..Note::default()
    })
}

/// None for a format that FastGraph itself no longer reads.
fn checkpoint(row: &Row<'_>) -> rusqlite::Result<Option<SavedCheckpoint>> {
    let blob: Vec<u8> = row.get("symbol_blob")?;
    let mut text = String::new();
    let unpacked = ZlibDecoder::new(&blob[..])
        .take(MAX_BLOB_BYTES)
        .read_to_string(&mut text);
    let mut lines = text.split('\n');
    if unpacked.is_err() || lines.next() != Some("fg-snap/1") {
        return Ok(None);
    }
    // `function<TAB>shop/cart.py#total`
    let symbol = |line: &str| {
        let (kind, key) = line.split_once('\t')?;
        let anchor = Anchor::parse(&format!("symbol:{}", key.replace(r"\\", r"\")))?;
        Some((
            anchor.path().to_owned(),
            anchor.name().to_owned(),
            kind.to_owned(),
        ))
    };
    let symbols: Vec<_> = lines.filter_map(symbol).collect();
    let checkpoint = Checkpoint {
        label: row.get("label")?,
        reference: row.get("ref")?,
        created_at: row.get("created_at")?,
        symbols: symbols.len() as u32,
        ..Checkpoint::default()
    };
    Ok(Some((checkpoint, State::of_names(symbols).to_bytes())))
}
