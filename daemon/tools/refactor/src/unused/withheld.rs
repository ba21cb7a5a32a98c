//! The symbols that no live code is proved to use, and that are not called unused all the same.

use fgd_facts::DeclId;
use fgd_graph::Symbol;

use super::holds::Holds;
use super::marks::{Liveness, Marks};
use super::search::Outcome;

/// Why something may be live. The earlier ones are the likelier to be mistaken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Mentioned,
    Computed,
    HandedOver,
    Hook,
    Extends,
    Effects,
    Decorated,
    Loaded,
    Published,
}

impl Reason {
    /// Completes "no use found, but".
    pub fn text(self) -> &'static str {
        match self {
            Reason::Mentioned => "its name is written where the target is not proved",
            Reason::Computed => "its name may be computed",
            Reason::HandedOver => "its class is passed or named as a whole",
            Reason::Hook => "a library may call it by its name",
            Reason::Extends => "a library may reach it through a supertype",
            Reason::Effects => "its value comes from a call that may have effects",
            Reason::Decorated => "a decorator or an annotation may register it",
            Reason::Loaded => "its file is loaded whole, by name or as a package's entry",
            Reason::Published => "a library publishes it",
        }
    }

    /// Whether a whole project has so many of these, nearly all live, that a list would only cost.
    fn is_routine(self) -> bool {
        self >= Reason::Extends
    }
}

pub struct Withheld<'c> {
    pub symbol: Symbol<'c>,
    pub reason: Reason,
    pub is_tested: bool,
    /// The path and line of a possible use or a mention.
    pub seen_at: Option<(&'c str, u32)>,
}

impl<'c> Withheld<'c> {
    pub fn of(symbol: Symbol<'c>, with_routine: bool, outcome: &Outcome<'_, 'c>) -> Option<Self> {
        let Outcome { marks, holds, .. } = outcome;
        if symbol.decl == DeclId::MODULE || marks.strongest_user(symbol) == Liveness::Live {
            return None;
        }
        let seen_at = outcome.sightings.get(&symbol).copied();
        let reason = match holds.reason(symbol) {
            Some(reason) => reason,
            None if seen_at.is_some() => Reason::Mentioned,
            None if symbol.parent().is_some() => {
                let mut relatives = holds.relatives(symbol).into_iter();
                let inherited = relatives.find_map(|other| holds.reason(other));
                inherited.unwrap_or(Reason::HandedOver)
            }
            None => Reason::Loaded,
        };
        if (reason.is_routine() && !with_routine) || is_surely_live(symbol, holds, marks) {
            return None;
        }
        Some(Withheld {
            symbol,
            reason,
            is_tested: marks.strongest_user(symbol) == Liveness::Tested,
            seen_at,
        })
    }
}

fn is_surely_live<'c>(symbol: Symbol<'c>, holds: &Holds<'_, 'c>, marks: &Marks<'c>) -> bool {
    let is_used = |other: Symbol<'c>| marks.strongest_user(other) == Liveness::Live;
    holds.certain(symbol).is_some() || holds.relatives(symbol).into_iter().any(is_used)
}
