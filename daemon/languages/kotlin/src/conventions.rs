//! Which names Kotlin reserves, which it uses without naming them, and what a library publishes.

use fgd_common::jvm;
use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "as break class continue do else false for fun if in interface is null object \
             package return super this throw true try typealias typeof val var when while",
        ),
        fixed_functions: Names("main"),
        override_marks: Names("override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        class_literal: Some(("", "::class")),
        ..jvm::IMPLICIT_USES
    },
    packaging: Packaging {
        publishes: |symbol| !symbol.is_hidden() && !(symbol.has_modifier)(Names("private")),
        ..jvm::PACKAGING
    },
};
