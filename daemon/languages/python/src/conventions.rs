//! Which names Python reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "False None True and as assert async await break class continue def del elif else \
             except finally for from global if import in is lambda nonlocal not or pass raise \
             return try while with yield",
        ),
        has_file_scopes: true,
        fixed_functions: Names("__*__"),
        fixed_methods: Names("__*__"),
        override_marks: Names("@override @typing.override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        special_names: Names("_ __*"),
        hooks: Names(
            "read* write* close flush seek tell fileno keys items get filter format find_spec \
             *_module",
        ),
        entry_files: Names("*.pyi __init__ __main__ setup"),
        index_file: Some("__init__"),
        loads_files: true,
        has_reflection: true,
        decorators_call_methods: true,
        member_lookups: Names("getattr getmembers"),
        global_lookups: Names("globals"),
        inert_annotations: Names(
            "staticmethod classmethod dataclass *cache contextmanager asynccontextmanager final \
             deprecated",
        ),
        inert_bases: Names(
            "object ABC Generic NamedTuple TypedDict Exception ValueError RuntimeError",
        ),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("pyproject.toml setup.py setup.cfg"),
        is_application: |package| {
            !package.says(&["[build-system]", "setup(", "[metadata]"])
                || package.says(&["package-mode=false"])
        },
        publishes: |symbol| !symbol.is_top_level || !symbol.name.starts_with('_'),
        ..Packaging::PLAIN
    },
};
