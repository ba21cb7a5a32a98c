//! What resolving one file yields.

use fgd_facts::{Facts, FileId, UseId};
use serde::{Deserialize, Serialize};

use crate::lookup::Lookup;
use crate::postings::{distinct, has_key, key};
use crate::wiring::{FrameworkId, FrameworkLink, Wiring};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Scope, import or type proves the target.
    Resolved,
    /// It calls whatever a variable, parameter or field holds, or reads something that is no
    /// symbol.
    Value,
    /// The target is proved to be in the standard library or a dependency.
    External,
    /// It is a member of something that came out of a library which is not read. That is usually
    /// the library's own, but may be the project's: `current_user.is_admin()`.
    LikelyExternal,
    /// The target is one of several overloads, which the types of the arguments do not decide
    /// between.
    Ambiguous,
    Unknown,
}

impl Verdict {
    /// Whether the use has no link, and may yet be of any symbol that has its name.
    pub fn is_open(self) -> bool {
        matches!(self, Verdict::Unknown | Verdict::LikelyExternal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LinkRole {
    /// The use names the target.
    Direct,
    /// The use reaches the target without naming it: the constructor of a class, a cfg variant.
    Implied,
    /// One of the overloads of an ambiguous call.
    Candidate,
    /// An import makes its file depend on the file whose module is the target.
    Dependency,
}

impl LinkRole {
    pub(crate) fn of_framework(is_proved: bool) -> LinkRole {
        if is_proved {
            LinkRole::Implied
        } else {
            LinkRole::Candidate
        }
    }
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
    pub framework: Option<FrameworkId>,
}

impl From<FrameworkLink> for Link {
    fn from(link: FrameworkLink) -> Link {
        Link {
            target: Target {
                file: link.target.file,
                key: link.target.key,
            },
            site: link.site,
            role: LinkRole::of_framework(link.is_proved),
            arity_mismatch: false,
            framework: Some(link.framework),
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    /// Sorted, so that the uses of one target are adjacent.
    pub links: Vec<Link>,
    /// One for each use.
    pub verdicts: Vec<Verdict>,
    /// The uses that an unread dependency could lead to a symbol of the project.
    pub needy: Vec<UseId>,
    /// Every key that was consulted, misses too, sorted. The file is resolved again when one of
    /// them changes.
    pub depends_on: Vec<u32>,
    pub wiring: Option<Box<Wiring>>,
    #[serde(skip)]
    pub by_offset: Lookup,
    #[serde(skip)]
    pub by_owner: Lookup,
}

impl Links {
    /// No links, and one verdict for every use of a file.
    pub fn all(verdict: Verdict, facts: &Facts) -> Links {
        Links {
            verdicts: vec![verdict; facts.uses.len()],
            ..Links::default()
        }
    }

    pub fn to(&self, target: Target) -> &[Link] {
        let from_first = &self.links[self.links.partition_point(|link| link.target < target)..];
        &from_first[..from_first.partition_point(|link| link.target == target)]
    }

    /// The keys under which queries find this file's uses.
    pub fn used_keys(&self, facts: &Facts) -> Vec<u32> {
        let by_target = self.links.chunk_by(|one, next| one.target == next.target);
        let targets = by_target.map(|links| key::decl(links[0].target.file, links[0].target.key));
        let uses = facts.uses.iter().zip(&self.verdicts);
        let open = uses.filter(|(_, verdict)| verdict.is_open());
        let open = open.map(|(site, _)| key::unknown(facts.name(site.name)));
        let wired = self.wiring.iter().flat_map(|wiring| {
            let provided = wiring.provided().map(key::provided);
            provided.chain([key::WIRED])
        });
        distinct(targets.chain(open).chain(wired))
    }

    /// `changed` is sorted.
    pub fn depends_on_any(&self, changed: &[u32]) -> bool {
        let own = self.depends_on.as_slice();
        let (fewer, more) = if changed.len() < own.len() {
            (changed, own)
        } else {
            (own, changed)
        };
        fewer.iter().any(|&key| has_key(more, key))
    }
}
