//! Which names PHP reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "abstract and array as break callable case catch class clone const continue declare \
             default die do echo else elseif empty eval exit extends final finally fn for \
             foreach function global goto if implements include instanceof insteadof interface \
             isset list match namespace new or print private protected public readonly require \
             return static switch throw trait try unset use var while xor yield",
        ),
        members_may_be_reserved: true,
        // Autoloaders look for it there.
        types_name_files: true,
        fixed_methods: Names("__*"),
        override_marks: Names("#[Override] #[\\Override]"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        special_names: Names("_ __*"),
        entry_files: Names("index"),
        template_files: Names("*.blade.php"),
        index_file: Some("index"),
        loads_files: true,
        has_reflection: true,
        member_lookups: Names(
            "call_user_func call_user_func_array method_exists getMethod getMethods",
        ),
        class_literal: Some(("", "::class")),
        inert_annotations: Names("Deprecated"),
        inert_bases: Names("Exception Error RuntimeException"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("composer.json"),
        is_application: |package| {
            !package.says(&["\"autoload\""]) || package.says(&["\"type\":\"project\""])
        },
        ..Packaging::PLAIN
    },
};
