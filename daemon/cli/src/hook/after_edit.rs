//! After an edit: the uses that are proved broken, each told once.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use fgd_client::Home;
use serde::{Deserialize, Serialize};

use super::{Repository, one_line};

const MAX_ROWS: usize = 5;
const MAX_SOURCE_CHARACTERS: usize = 80;

#[derive(Deserialize)]
struct Changes {
    broken: Vec<BrokenUse>,
    total: usize,
}

#[derive(Deserialize)]
struct BrokenUse {
    file: String,
    line: u32,
    text: String,
    reason: String,
}

/// What the last hook in a repository found, and whom it told.
#[derive(Default, Deserialize, Serialize)]
struct Reported {
    listener: String,
    uses: HashSet<u64>,
}

pub(super) async fn remark(
    repository: &Repository,
    listener: &str,
    home: &Home,
) -> anyhow::Result<Option<String>> {
    let changes: Changes = repository.broken().await?;
    let record = record_file(repository, home);
    if changes.broken.is_empty() {
        let _ = fs::remove_file(record);
        return Ok(None);
    }
    let earlier: Reported =
        serde_json::from_slice(&fs::read(&record).unwrap_or_default()).unwrap_or_default();
    let now = Reported {
        listener: listener.to_owned(),
        uses: changes.broken.iter().map(BrokenUse::key).collect(),
    };
    // Without the record, the next hook only repeats this remark.
    let _ = fs::write(record, serde_json::to_vec(&now)?);
    let is_news =
        |broken: &&BrokenUse| earlier.listener != listener || !earlier.uses.contains(&broken.key());
    let news = changes.broken.iter().filter(is_news);
    let rows: Vec<String> = news.take(MAX_ROWS).map(BrokenUse::row).collect();
    if rows.is_empty() {
        return Ok(None);
    }
    let heading = match changes.total {
        1 => "1 use:".to_owned(),
        total if total == rows.len() => format!("{total} uses:"),
        total => format!("{total} uses, which `changes` lists. Among them:"),
    };
    Ok(Some(format!(
        "fgd: the edits since HEAD broke {heading}\n{}",
        rows.join("\n")
    )))
}

impl BrokenUse {
    /// The line number is left out, because other edits move it.
    fn key(&self) -> u64 {
        hash((&self.file, &self.text, &self.reason))
    }

    fn row(&self) -> String {
        let source: String = self.text.chars().take(MAX_SOURCE_CHARACTERS).collect();
        one_line(&format!(
            "{}:{}  {source}  ({})",
            self.file, self.line, self.reason
        ))
    }
}

fn record_file(repository: &Repository, home: &Home) -> PathBuf {
    home.run
        .join(format!("hook-{:016x}.json", hash(&repository.root)))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
