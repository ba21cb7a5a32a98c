//! Which symbol of one version of a project is which of another, whatever it is called there and
//! wherever it stands. Notes, checkpoints and `changes` all rest on this.

mod cache;
mod fingerprint;
mod memo;
mod outline;
mod pairing;
mod rows;
mod sketch;
mod state;

pub use self::cache::{OutlineCache, read_outline};
pub use self::fingerprint::{Fingerprint, clear_winner, dotted};
pub use self::memo::Memo;
pub use self::outline::{Item, Outline, outline};
pub use self::pairing::{Entry, Pairing};
pub use self::rows::{Row, Status};
pub use self::sketch::Sketch;
pub use self::state::{Edge, FileState, State};
