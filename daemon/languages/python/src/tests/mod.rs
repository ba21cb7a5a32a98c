mod calls;
mod classes;
mod frameworks;
mod libraries;
mod modules;
mod order;
mod overriding;
mod scale;
mod stubs;
mod updates;

use fgd_fixture::Languages;

const PYTHON: Languages = Languages(&[&crate::Python]);
