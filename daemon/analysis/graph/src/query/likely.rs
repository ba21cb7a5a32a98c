//! Which of the possible targets of an unresolved use are likely.

use fgd_facts::{DeclKind, Expr};

use super::{Site, Symbol};
use crate::{DeclRef, resolve};

/// How many calls of a function are looked at.
const SAMPLED_CALLS: usize = 8;

impl<'g> Site<'g> {
    /// For a member of an untyped parameter, that member of whatever callers pass.
    ///
    /// ```python
    /// def show(item): item.total()   # likely `Cart.total`
    /// show(Cart())
    /// ```
    pub fn likely_targets(self) -> Vec<Symbol<'g>> {
        let facts = self.file.facts();
        let Expr::Member { base, name, .. } = self.named() else {
            return Vec::new();
        };
        let param = match facts[base] {
            Expr::Decl(id) if facts[id].kind == DeclKind::Parameter => DeclRef {
                file: self.file.id(),
                id,
            },
            _ => return Vec::new(),
        };
        let function = Symbol {
            file: self.file,
            decl: facts[facts[param.id].scope].owner,
        };
        if !facts[function.decl].is_symbol() {
            return Vec::new();
        }
        let graph = self.file.graph;
        let callers = function.incoming().into_iter().map(|edge| edge.site);
        let mut targets = Vec::new();
        for call in callers.filter(|site| site.is_call()).take(SAMPLED_CALLS) {
            let name = facts.name(name);
            if let Some(member) =
                resolve::member_of_argument(graph, call.file.unit, call.data(), param, name)
                && let Some(file) = graph.file_by_id(member.file)
                && file.origin().is_link_target()
                && file.facts()[member.id].is_symbol()
            {
                let decl = member.id;
                let target = Symbol { file, decl };
                if !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        targets
    }
}
