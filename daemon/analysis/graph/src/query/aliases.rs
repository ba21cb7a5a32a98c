//! A variable that is another name for a symbol, as `charge` is after `charge = pay`.
//!
//! The resolver looks through it, so `charge()` links to `pay`. That call uses `charge` too.

use fgd_facts::{DeclKind, Expr, UseKind};

use super::{Edge, Site, Symbol};
use crate::{LinkRole, resolve};

/// A constant, or a key of a literal.
#[derive(Clone, Copy)]
pub struct Constant<'g>(Option<Symbol<'g>>);

impl<'g> Constant<'g> {
    /// `None` for a local, and for a key that only passes a name on.
    pub fn symbol(self) -> Option<Symbol<'g>> {
        self.0
    }
}

impl<'g> Site<'g> {
    /// The constant or the key whose name it is written with. Its link may lead past that, to the
    /// function that it holds.
    pub fn named_constant(self) -> Option<Constant<'g>> {
        let graph = self.file.graph;
        let found = resolve::constant_named_by(graph, self.file.unit, self.data())?;
        let file = graph.file_by_id(found.file)?;
        let is_symbol = file.facts()[found.id].is_symbol();
        let decl = found.id;
        Some(Constant(is_symbol.then_some(Symbol { file, decl })))
    }
}

impl<'g> Symbol<'g> {
    /// For a variable whose whole value is a name, the use of that name.
    pub fn aliased(self) -> Option<Site<'g>> {
        let value = self.data().value;
        if !matches!(self.kind(), DeclKind::Variable | DeclKind::Field)
            || !matches!(
                self.file.facts()[value],
                Expr::Name { .. } | Expr::Member { .. }
            )
        {
            return None;
        }
        self.sites()
            .find(|site| site.kind() == UseKind::Read && site.data().expr == value)
    }

    /// The uses that are written with its name and link to what it stands for.
    pub fn uses_spelled_as_alias(self) -> Vec<Edge<'g>> {
        let Some(value) = self.aliased() else {
            return Vec::new();
        };
        let mut edges = Vec::new();
        for original in self.file.edges_in(value.data().span()) {
            if original.site == value && original.target != self {
                let is_spelled = |site: Site<'g>| site != value && site.name() == self.name();
                edges.extend(original.target.links_in(is_spelled));
            }
        }
        edges.retain(|edge| edge.role == LinkRole::Direct);
        edges
    }

    /// Those of [`Symbol::uses_spelled_as_alias`] that can only have come through it.
    pub(super) fn incoming_as_alias(self) -> Vec<Edge<'g>> {
        let mut edges = self.uses_spelled_as_alias();
        edges.retain(|edge| {
            let file = edge.site.file;
            if edge.target.name() == self.name() {
                // After `pay = till.pay`, other files and `till.pay()` may still name the original.
                file == self.file && !edge.site.has_receiver()
            } else {
                file == self.file || file.imports_file(self.file)
            }
        });
        for edge in &mut edges {
            edge.target = self;
            edge.arity_mismatch = false;
        }
        edges
    }
}
