//! One call's access to the registry's documents, and what its answers share.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use fgd_toolkit::text::clip;
use fgd_toolkit::{Answer, Caller, Document, Reply, ToolError, line};
use serde::Serialize;
use serde::de::IgnoredAny;

use crate::cache::{Cache, Stale};
use crate::download::{Allowance, TIME_LIMIT};
use crate::index::{Concept, Entry, Index, parse_concepts};
use crate::source::Source;

const REGISTRY: (&str, &str) = (
    "UNDERSTAND_QUICKLY_REGISTRY",
    "https://looptech-ai.github.io/understand-quickly/registry.json",
);
const STATS: (&str, &str) = (
    "UNDERSTAND_QUICKLY_STATS",
    "https://looptech-ai.github.io/understand-quickly/stats.json",
);

pub struct Reader<'a> {
    pub caller: &'a Caller<'a>,
    cache: &'a Cache,
    allowance: Allowance<'a>,
    stale: Mutex<Vec<Stale>>,
}

impl<'a> Reader<'a> {
    pub fn new(cache: &'a Cache, caller: &'a Caller<'a>) -> Result<Reader<'a>, ToolError> {
        let runtime = tokio::runtime::Handle::try_current()
            .map_err(|error| ToolError::failed(error.to_string()))?;
        let allowance = Allowance {
            runtime,
            deadline: Instant::now() + TIME_LIMIT,
            settings: caller.settings,
            cancelled: caller.cancelled,
        };
        Ok(Reader {
            caller,
            cache,
            allowance,
            stale: Mutex::default(),
        })
    }

    pub fn index(&self) -> Result<Index, ToolError> {
        let failed = |cause: String| {
            ToolError::failed(format!(
                "Cannot load the registry{cause}. Try again later, or set {} to another URL or \
                 file.",
                REGISTRY.0
            ))
        };
        let source = self
            .configured(REGISTRY)
            .map_err(|cause| failed(format!(": {cause}")))?;
        let body = self.load(&source, |body| Index::parse(body).map(drop));
        body.and_then(|body| Index::parse(&body))
            .map_err(|cause| failed(format!(" at {source}: {cause}")))
    }

    pub fn concepts(&self) -> Result<Vec<Concept>, String> {
        parse_concepts(&self.load(&self.configured(STATS)?, |body| {
            parse_concepts(body).map(drop)
        })?)
    }

    /// The text of an entry's graph. The error completes "cannot be fetched: ".
    pub fn graph(&self, entry: &Entry) -> Result<Vec<u8>, String> {
        let source = self
            .configured(REGISTRY)?
            .graph(entry.text("graph_url"))
            .map_err(|refusal| refusal.to_string())?;
        self.load(&source, |body| {
            serde_json::from_slice::<IgnoredAny>(body)
                .map(drop)
                .map_err(not_json)
        })
    }

    fn configured(&self, (variable, default): (&str, &str)) -> Result<Source, String> {
        Source::configured(
            self.caller.settings.var(variable).unwrap_or(default),
            self.caller.folder.ok(),
        )
    }

    fn load(
        &self,
        source: &Source,
        check: impl Fn(&[u8]) -> Result<(), String>,
    ) -> Result<Vec<u8>, String> {
        let mut document =
            self.cache
                .load(source, |body| check(without_mark(body)), &self.allowance)?;
        self.stale
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(document.stale);
        document
            .body
            .drain(..document.body.len() - without_mark(&document.body).len());
        Ok(document.body)
    }

    /// The old copies that this call has used.
    pub fn stale(&self) -> Vec<Stale> {
        self.stale
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn reply(&self, answer: &impl Answer) -> Reply {
        Reply::standalone(
            &Dated {
                answer,
                stale: self.stale(),
            },
            self.caller.settings,
        )
    }
}

/// An answer, with the age of the old copies that it rests on.
#[derive(Serialize)]
struct Dated<'a, A> {
    #[serde(flatten)]
    answer: &'a A,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stale: Vec<Stale>,
}

impl<A: Answer> Answer for Dated<'_, A> {
    fn write(&self, out: &mut Document) {
        self.stale.iter().for_each(|stale| line!(out, "{stale}"));
        self.answer.write(out);
    }
}

/// JSON may not start with a byte-order mark, but editors write one.
fn without_mark(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)
}

pub fn not_json(error: serde_json::Error) -> String {
    format!(
        "it is not the JSON that was expected ({})",
        plain(&error.to_string())
    )
}

/// A stranger's text as part of one line, so that it cannot pose as another part of the answer.
pub fn plain(text: &str) -> String {
    clip(text, 300).replace(
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

/// As many of the first rows as fit one answer, and at least one.
pub fn fitting<T: Serialize>(rows: impl IntoIterator<Item = T>, bytes: usize) -> Vec<T> {
    let mut used = 0;
    let fits = |row: &T| {
        let is_first = used == 0;
        used += serde_json::to_string(row).map_or(0, |json| json.len()) + 1;
        is_first || used <= bytes
    };
    rows.into_iter().take_while(fits).collect()
}
