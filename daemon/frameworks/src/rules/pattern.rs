//! The outside paths that a rule applies to: `fastapi.{FastAPI,APIRouter}.{get,post}`.

use serde::Deserialize;

/// Paths with their braces expanded. One `*` in each stands for any text.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns(Vec<String>);

impl Patterns {
    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => path
                .strip_prefix(start)
                .is_some_and(|rest| rest.ends_with(end)),
            None => pattern == path,
        })
    }

    pub fn last_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pattern| super::last_name(pattern))
    }
}

impl From<Vec<String>> for Patterns {
    fn from(mut pending: Vec<String>) -> Patterns {
        let mut expanded = Vec::new();
        while let Some(pattern) = pending.pop() {
            let braces = pattern.split_once('{').and_then(|(start, rest)| {
                let (choices, end) = rest.split_once('}')?;
                Some((start, choices, end))
            });
            match braces {
                Some((start, choices, end)) => {
                    let choices = choices.split(',');
                    pending.extend(choices.map(|choice| format!("{start}{choice}{end}")));
                }
                None => expanded.push(pattern),
            }
        }
        Patterns(expanded)
    }
}
