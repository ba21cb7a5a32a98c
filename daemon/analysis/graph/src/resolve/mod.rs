//! The resolver: finds what each use in one file names, inferring types on demand.
//!
//! | Module | Answers |
//! |---|---|
//! | [`engine`] | How questions are remembered, cycles settled and dependencies recorded |
//! | [`names`] | Which declarations does this name find? |
//! | [`types`] | What is the type of this expression or declaration? |
//! | [`calls`] | Which function does this call run, and what does it yield? |
//! | [`dialects`] | The same, under a policy that only some languages have |
//! | [`inspect`] | What may a framework's rule learn of this code? |
//! | [`link`] | What is the verdict on this use, and which symbols does it reach? |
//!
//! All of them are methods of one [`Resolver`], since each kind of question leads to the others.

mod calls;
mod dialects;
mod engine;
mod forwarding;
mod handover;
mod inspect;
mod library;
mod link;
mod names;
mod passed;
mod types;

use smallvec::SmallVec;

pub(crate) use self::calls::arguments::takes;
use self::engine::{Question, Resolver};
pub(crate) use self::forwarding::constant_named_by;
pub use self::inspect::Inspector;
pub(crate) use self::library::wanted_by;
pub(crate) use self::link::link_file;
pub(crate) use self::names::barrels::Barrels;
pub(crate) use self::passed::member_of_argument;
pub use self::types::ty::DeclRef;
use self::types::ty::Ty;

type Decls = SmallVec<[DeclRef; 4]>;
type Tys = SmallVec<[Ty; 4]>;
