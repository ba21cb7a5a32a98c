//! Declarations whose build condition is written in another file.
//!
//! ```text
//! cfg_net! { fn connect() {} }
//! ```

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{DeclId, Facts, Flags, Name};

/// The declarations under one condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditional {
    pub decls: Range<DeclId>,
    /// See [`crate::Placement::ruled_out`].
    pub condition: Name,
    /// What this file alone suggests, for a dependency, whose other files are not at hand.
    pub seems_to_hold: bool,
}

impl Facts {
    /// Whether `decl` is left out of a build in which the conditions `ruled_out` do not hold.
    #[inline]
    pub fn is_left_out(&self, decl: DeclId, ruled_out: &[Name]) -> bool {
        let is_failed = |group: &Conditional| {
            group.decls.contains(&decl) && ruled_out.contains(&group.condition)
        };
        self[decl].flags.contains(Flags::INACTIVE)
            || (!ruled_out.is_empty() && self.conditionals.iter().any(is_failed))
    }

    /// Takes each condition to be what it seems.
    pub(crate) fn presume_conditions(&mut self) {
        for group in std::mem::take(&mut self.conditionals) {
            if !group.seems_to_hold {
                for decl in &mut self.decls[group.decls.start.index()..group.decls.end.index()] {
                    decl.flags |= Flags::INACTIVE;
                }
            }
        }
    }
}
