//! Finds a use's target in a library. Links never lead there, so the use is resolved again when a
//! query asks.

use fgd_facts::{DeclId, FileId, Use};

use crate::Graph;
use crate::resolve::{Barrels, Resolver};
use crate::unit::{Origin, Unit};

/// The declaration in a library that a use in `unit` names.
pub fn library_target(graph: &Graph, unit: &Unit, site: &Use) -> Option<(FileId, DeclId)> {
    let barrels = Barrels::default();
    let mut resolver = Resolver::new(graph, unit, &barrels);
    resolver.reads_summaries = false;
    let target = resolver.within_limits(|resolver| {
        let named = resolver.named_by(site);
        let mut target = resolver.first_callee(named.found)?;
        if let Some(call) = named.call
            && resolver.decl(target.decl).kind.is_function()
        {
            let fitting = resolver.fitting(call);
            target = resolver.first_callee(fitting).unwrap_or(target);
        }
        Some(target.decl)
    })??;
    (resolver.origin(target.file) == Origin::Library).then_some((target.file, target.id))
}
