//! Which names Ruby reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Capitals, Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "BEGIN END alias and begin break case class def defined? do else elsif end ensure \
             false for if in module next nil not or redo rescue retry return self super then \
             true undef unless until when while yield",
        ),
        function_suffixes: &['?', '!'],
        capitals: Capitals::Constant,
        fixed_methods: Names("to_s inspect method_missing respond_to_missing? hash eql?"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        special_names: Names("_ __*"),
        hooks: Names(
            "initialize* to_* call each inspect hash eql? coerce method_missing \
             respond_to_missing? included extended prepended inherited const_missing marshal_* \
             method_added encode_with init_with default",
        ),
        template_files: Names("*.erb"),
        loads_files: true,
        has_reflection: true,
        member_lookups: Names("send public_send __send__ const_get"),
        inert_bases: Names("Object Exception StandardError RuntimeError"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("Gemfile *.gemspec"),
        is_application: |package| !package.says(&["Gem::Specification"]),
        ..Packaging::PLAIN
    },
};
