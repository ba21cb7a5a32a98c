//! Which names Swift reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "Any Self as associatedtype break case catch class continue default defer deinit do \
             else enum extension fallthrough false fileprivate for func guard if import in init \
             inout internal is let nil operator private protocol public repeat rethrows return \
             self static struct subscript super switch throw throws true try typealias var \
             where while",
        ),
        override_marks: Names("override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        starts: Names("main"),
        special_names: Names("_ __* operator*"),
        hooks: Names("encode hash callAsFunction"),
        entry_files: Names("Package main"),
        has_reflection: true,
        inert_annotations: Names("discardableResult"),
        inert_bases: Names("Error"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("Package.swift"),
        is_application: |package| package.is_built_to_run(&[]),
        // What is in a `public extension` needs no modifier of its own.
        publishes: |symbol| {
            !symbol.is_hidden()
                && (!symbol.is_top_level || (symbol.has_modifier)(Names("public open")))
        },
        ..Packaging::PLAIN
    },
};
