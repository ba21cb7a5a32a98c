//! Global objects whose types a project adds members to.
//!
//! ```ts
//! declare global { interface Window { bridge: Bridge } }
//! ```

use fgd_facts::{ExprId, Namespace, Specifier};

use super::Lowerer;
use crate::syntax::Node;

impl Lowerer<'_> {
    /// `value`, which is written at `object`, with what the project adds to it.
    pub(super) fn with_added_members(&mut self, object: Node<'_>, value: ExprId) -> ExprId {
        let name = self.builder.text(object);
        let path: &[&str] = match name {
            "window" => &["Window"],
            "cy" => &["Cypress", "Chainable"],
            "process.env" => &["NodeJS", "ProcessEnv"],
            "import.meta.env" => &["ImportMetaEnv"],
            _ => return value,
        };
        if self.find(name).is_some() {
            return value;
        }
        let mut ty = self.builder.import_of(Specifier::Globals);
        for part in path {
            ty = self.builder.quiet_member(ty, part, Namespace::TYPE);
        }
        let added = self.builder.instance(ty);
        self.builder.intersection(added, value)
    }
}
