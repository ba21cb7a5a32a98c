//! Which names C# reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "abstract as base bool break byte case catch char checked class const continue \
             decimal default delegate do double else enum event explicit extern false finally \
             fixed float for foreach goto if implicit in int interface internal is lock long \
             namespace new null object operator out override params private protected public \
             readonly ref return sbyte sealed short sizeof stackalloc static string struct \
             switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual \
             void volatile while",
        ),
        fixed_methods: Names("Main"),
        override_marks: Names("override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        starts: Names("Main"),
        special_names: Names("_ __* operator*"),
        hooks: Names("Dispose* Get* ToString Equals Deconstruct Add"),
        template_files: Names("*.cshtml *.razor"),
        has_reflection: true,
        member_lookups: Names("GetMethod GetMethods"),
        class_literal: Some(("typeof(", "")),
        inert_annotations: Names("Obsolete NotNull"),
        inert_bases: Names("object Object Exception"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("*.csproj"),
        is_application: |package| package.is_built_to_run(&["Exe</OutputType>", "Sdk.Web"]),
        publishes: |symbol| (symbol.has_modifier)(Names("public protected")),
        ..Packaging::PLAIN
    },
};
