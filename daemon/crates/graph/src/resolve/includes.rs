//! What a file sees where modules are included as text.

use fgd_facts::FileId;

use super::{Decls, Resolver};

/// Which files the file being resolved includes, directly or not. Worked out when first needed.
#[derive(Default)]
pub(super) struct Included(Vec<bool>);

impl Resolver<'_> {
    /// Those of `decls` that a name written in `viewer` can find.
    ///
    /// A header is compiled as part of the file that includes it, so the view is always that of the file being
    /// resolved. Where nothing is in view the declarations are all kept, provided that they are in one file: headers
    /// often rely on what their includers include.
    pub(super) fn visible_from(&mut self, viewer: FileId, mut decls: Decls) -> Decls {
        if decls.is_empty() || !self.unit(viewer).rules.textual_includes {
            return decls;
        }
        if self.included.0.is_empty() {
            self.included = self.include_closure();
        }
        let is_visible = |file: FileId| self.included.0[file.index()] || self.graph.is_prelude(file);
        if decls.iter().any(|decl| is_visible(decl.file)) || decls.iter().any(|decl| decl.file != decls[0].file) {
            decls.retain(|decl| is_visible(decl.file));
        }
        decls
    }

    fn include_closure(&self) -> Included {
        let mut included = vec![false; self.graph.units.len()];
        let mut queue = vec![self.home.id];
        while let Some(file) = queue.pop() {
            if !std::mem::replace(&mut included[file.index()], true) {
                queue.extend(self.unit(file).includes().filter(|header| !included[header.index()]));
            }
        }
        Included(included)
    }
}
