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
        let has = |wanted: &[&str], chinese| {
            words.iter().any(|word| wanted.contains(word)) || text.contains(chinese)
        };
        // In "test client" or "test database" the word describes the product.
        let is_about_a_test = words.last() == Some(&"test")
            || words.windows(2).any(|pair| {
                pair[0] == "test"
                    && ["for", "of", "that", "case", "cases", "covers"].contains(&pair[1])
            });
        Wants {
            tests: is_about_a_test || has(&["tests", "tested", "specs"], "测试"),
            docs: has(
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
            examples: has(
                &["example", "examples", "benchmark", "benchmarks", "demo"],
                "示例",
            ),
        }
    }

    pub fn prior(self, role: Role, format: Format) -> f32 {
        let by_format = if format == Format::Code {
            1.0
        } else {
            NOT_CODE_PRIOR
        };
        match role {
            Role::Test if self.tests => WANTED_PRIOR * by_format,
            Role::Test => TEST_PRIOR * by_format,
            _ if self.docs && format == Format::Prose => WANTED_PRIOR,
            Role::Auxiliary if self.examples => WANTED_PRIOR * by_format,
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
