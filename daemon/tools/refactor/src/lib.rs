//! The tools that find everything that a change to a name must touch.

mod decorators;
mod references;
mod rename;
mod unused;

use fgd_toolkit::Toolbox;

pub use crate::rename::report_written;

pub fn register(tools: &mut Toolbox) {
    tools.add(references::run);
    tools.add(rename::run);
    tools.add(unused::run);
}
