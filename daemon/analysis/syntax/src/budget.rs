//! Bounds the parser by its work. A limit on time would depend on the machine's load and sleep.

use std::cell::Cell;

/// tree-sitter reports its progress once in this many steps.
const STEPS_PER_REPORT: usize = 100;
/// The lexer gets its input in pieces of this size, so that reading it again is counted.
const CHUNK_BYTES: usize = 4096;

/// What is left for one parse. It never allocates.
pub(crate) struct Budget {
    steps: Cell<usize>,
    bytes: Cell<usize>,
}

impl Budget {
    /// Some seconds of work. SQLite's amalgamation takes 5 million steps and reads 12 MB.
    pub fn for_one_file() -> Budget {
        Budget {
            steps: Cell::new(12_000_000),
            bytes: Cell::new(512 << 20),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.steps.get() == 0 || self.bytes.get() == 0
    }

    pub fn count_progress(&self) {
        self.steps
            .update(|left| left.saturating_sub(STEPS_PER_REPORT));
    }

    /// The lexer's next input.
    pub fn read<'s>(&self, source: &'s [u8], offset: usize) -> &'s [u8] {
        let rest = source.get(offset..).unwrap_or_default();
        let chunk = &rest[..rest.len().min(CHUNK_BYTES)];
        self.bytes.update(|left| left.saturating_sub(chunk.len()));
        chunk
    }
}
