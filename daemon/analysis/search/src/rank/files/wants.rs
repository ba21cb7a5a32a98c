//! Which kinds of file a query is after. Unless it says otherwise, that is the product's code.

use fgd_facts::path::Role;

use crate::Query;
use crate::document::Passage;
use crate::kinds::Format;

const TEST_PRIOR: f32 = 0.35;
const AUXILIARY_PRIOR: f32 = 0.5;
const NOT_CODE_PRIOR: f32 = 0.6;
const WANTED_PRIOR: f32 = 1.4;

#[derive(Clone, Copy)]
pub(super) struct Wants {
    tests: bool,
    docs: bool,
    examples: bool,
}

impl Wants {
    pub fn of(query: &Query<'_>) -> Wants {
        let text = query.text.to_lowercase();
        // Whole words only: a path in a stack trace asks for nothing.
        let words: Vec<_> = text
            .split_whitespace()
            .map(|word| word.trim_matches(['?', ',', '.', ':']))
            .collect();
        // In "tests fail with a proxy" and "the docs say otherwise" the word asks for nothing.
        let asks = |kinds: &[&str], chinese| {
            let is_asking = |(index, word): (usize, &&str)| {
                let before = index.checked_sub(1).map(|before| words[before]);
                kinds.contains(word) && is_request(before, words.get(index + 1).copied())
            };
            words.iter().enumerate().any(is_asking) || text.contains(chinese)
        };
        Wants {
            tests: asks(&["test", "tests", "tested", "specs"], "测试"),
            docs: asks(
                &[
                    "docs",
                    "documentation",
                    "documented",
                    "readme",
                    "guide",
                    "tutorial",
                    "changelog",
                ],
                "文档",
            ),
            examples: asks(
                &["example", "examples", "benchmark", "benchmarks", "demo"],
                "示例",
            ),
        }
    }

    pub fn asks_for(self, role: Role, format: Format) -> bool {
        match role {
            Role::Test => self.tests,
            _ if self.docs && format == Format::Prose => true,
            Role::Auxiliary => self.examples,
            Role::Core | Role::Other => false,
        }
    }

    /// Scales the rough score that draws up the shortlist.
    pub fn prior(self, role: Role, format: Format) -> f32 {
        let by_format = if format == Format::Code {
            1.0
        } else {
            NOT_CODE_PRIOR
        };
        match role {
            _ if self.asks_for(role, format) => WANTED_PRIOR,
            Role::Test => TEST_PRIOR * by_format,
            Role::Auxiliary => AUXILIARY_PRIOR * by_format,
            Role::Core | Role::Other => by_format,
        }
    }

    /// Some languages keep tests inside the product's files.
    pub fn passage_prior(self, passage: &Passage) -> f32 {
        passage.prior()
            * if passage.is_test {
                self.prior(Role::Test, Format::Code)
            } else {
                1.0
            }
    }
}

/// Whether a word such as "tests" is what is asked for, by the words around it: "tests for the
/// cart", "which tests cover it", "cart tests", but not "for example" or "crash in tests".
fn is_request(before: Option<&str>, after: Option<&str>) -> bool {
    match (before, after) {
        (Some("for" | "in" | "during" | "running" | "with"), _) => false,
        (Some("which" | "what"), _) | (_, None) => true,
        (_, Some(after)) => matches!(
            after,
            "for"
                | "of"
                | "on"
                | "about"
                | "that"
                | "case"
                | "cases"
                | "cover"
                | "covers"
                | "covering"
        ),
    }
}
