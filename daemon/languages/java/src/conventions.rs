//! Which names Java reserves, which it uses without naming them, and what a library publishes.

use fgd_common::jvm;
use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "_ abstract assert boolean break byte case catch char class const continue default \
             do double else enum extends false final finally float for goto if implements \
             import instanceof int interface long native new null package private protected \
             public return short static strictfp super switch synchronized this throw throws \
             transient true try void volatile while",
        ),
        dollar_is_letter: true,
        types_name_files: true,
        fixed_methods: Names(
            "main toString equals hashCode serialVersionUID readObject writeObject readResolve",
        ),
        override_marks: Names("@Override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        class_literal: Some(("", ".class")),
        ..jvm::IMPLICIT_USES
    },
    packaging: Packaging {
        publishes: |symbol| (symbol.has_modifier)(Names("public protected")),
        ..jvm::PACKAGING
    },
};
