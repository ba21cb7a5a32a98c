//! A project's folder as it is now: which files count, what they hold, and which may have changed.

pub(crate) mod poll;
pub(crate) mod roots;
pub(crate) mod rules;
pub(crate) mod stamp;
pub(crate) mod sweep;
pub(crate) mod text;
pub(crate) mod tree;
pub(crate) mod walk;
pub(crate) mod watch;
