//! Keeps one loaded project's snapshot in step with its folder.

mod advance;
mod compare;
mod reading;
mod round;
mod saving;
mod session;
mod threads;
mod writer;

pub(crate) use self::session::{Depth, Session};
pub(crate) use self::threads::{pool, return_free_memory};
