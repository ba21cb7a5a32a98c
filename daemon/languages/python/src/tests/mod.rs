mod calls;
mod modules;
mod scale;
mod updates;

use fgd_fixture::Languages;

const PYTHON: Languages = Languages(&[&crate::Python]);
