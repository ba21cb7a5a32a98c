//! What resolving one file yields.

use fgd_facts::{Facts, FileId, UseId};
use serde::{Deserialize, Serialize};

use crate::lookup::Lookup;
use crate::postings::{distinct, key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Scope, import or type proves the target.
    Resolved,
    /// It calls whatever a variable, parameter or field holds, or reads something that is no
    /// symbol.
    Value,
    /// The target is in the standard library or a dependency.
    External,
    /// The target is one of several overloads, which the types of the arguments do not decide
    /// between.
    Ambiguous,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LinkRole {
    /// The use names the target.
    Direct,
    /// The use reaches the target without naming it: the constructor of a class, a twin for another
    /// platform.
    Implied,
    /// One of the overloads of an ambiguous call.
    Candidate,
    /// An import makes its file depend on the file whose module is the target.
    Dependency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Target {
    pub file: FileId,
    #[serde(with = "postcard::fixint::le")]
    pub key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Link {
    pub target: Target,
    pub site: UseId,
    pub role: LinkRole,
    /// The call has more or fewer arguments than the target takes.
    pub arity_mismatch: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    /// Sorted, so that the uses of one target are adjacent.
    pub links: Vec<Link>,
    /// One for each use.
    pub verdicts: Vec<Verdict>,
    /// Every key that was consulted, misses too, sorted. The file is resolved again when one of
    /// them changes.
    pub depends_on: Vec<u32>,
    #[serde(skip)]
    pub by_offset: Lookup,
    #[serde(skip)]
    pub by_owner: Lookup,
}

impl Links {
    pub fn to(&self, target: Target) -> &[Link] {
        let from_first = &self.links[self.links.partition_point(|link| link.target < target)..];
        &from_first[..from_first.partition_point(|link| link.target == target)]
    }

    /// The keys under which queries find this file's uses.
    pub fn used_keys(&self, facts: &Facts) -> Vec<u32> {
        let targets = self
            .links
            .chunk_by(|a, b| a.target == b.target)
            .map(|links| links[0].target);
        let unknown = facts
            .uses
            .iter()
            .zip(&self.verdicts)
            .filter(|(_, verdict)| **verdict == Verdict::Unknown);
        let unknown = unknown.map(|(site, _)| key::unknown(facts.name(site.name)));
        distinct(
            targets
                .map(|target| key::decl(target.file, target.key))
                .chain(unknown),
        )
    }

    /// `changed` is sorted.
    pub fn depends_on_any(&self, changed: &[u32]) -> bool {
        let own = self.depends_on.as_slice();
        let (fewer, more) = if changed.len() < own.len() {
            (changed, own)
        } else {
            (own, changed)
        };
        fewer.iter().any(|key| more.binary_search(key).is_ok())
    }
}
