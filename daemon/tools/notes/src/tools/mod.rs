//! The tools and commands that read and write notes.

mod attached;
mod commands;
mod lookup;
mod recall;
mod shown;
mod write;

use std::sync::Arc;

use fgd_toolkit::Toolbox;

use crate::Notes;

pub fn register(tools: &mut Toolbox, notes: &Arc<Notes>) {
    let service = notes.clone();
    tools.add(move |arguments, context| service.remember(arguments, context));
    let service = notes.clone();
    tools.add(move |arguments, context| service.recall(arguments, context));
    let service = notes.clone();
    tools.add(move |arguments, context| service.forget(arguments, context));
}
