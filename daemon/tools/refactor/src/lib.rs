//! The tools that find everything that a change to a name must touch.

mod references;

use fgd_toolkit::Toolbox;

pub fn register(tools: &mut Toolbox) {
    tools.add(references::run);
}
