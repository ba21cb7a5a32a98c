//! What a call passes for an untyped parameter. Other callers may pass something else, so no link
//! rests on this, and it is worked out only when a query asks.

use fgd_facts::{Name, Namespace, Use};

use crate::Graph;
use crate::resolve::{Barrels, DeclRef, Resolver};
use crate::unit::Unit;

/// The member `name` of what the call at `site` in `unit` passes for `param`.
pub fn member_of_argument(
    graph: &Graph,
    unit: &Unit,
    site: &Use,
    param: DeclRef,
    name: Name,
) -> Option<DeclRef> {
    let barrels = Barrels::default();
    let mut resolver = Resolver::new(graph, unit, &barrels);
    resolver.within_limits(|resolver| {
        let call = resolver.call(unit.id, site.expr)?;
        let fitting = resolver.fitting(call);
        let callee = resolver.first_callee(fitting)?;
        let mut pairs = resolver.pair_arguments(callee, call).pairs.into_iter();
        let (position, _) = pairs.find(|&(_, taker)| taker == param)?;
        let argument = resolver.value(unit.id, call.args[position]);
        let member = resolver.member(argument, name, Namespace::TERM);
        Some(resolver.first_callee(member)?.decl)
    })?
}
