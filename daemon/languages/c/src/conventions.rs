//! Which names C or C++ reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, Flags, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        // A header may be read as either language, so the words of both count.
        reserved: Names(
            "alignas alignof and asm auto bool break case catch char class concept const \
             const_cast consteval constexpr constinit continue decltype default delete do \
             double dynamic_cast else enum explicit export extern false float for friend goto \
             if inline int long mutable namespace new noexcept not nullptr operator or private \
             protected public register reinterpret_cast requires restrict return short signed \
             sizeof static static_assert static_cast struct switch template this thread_local \
             throw true try typedef typeid typename union unsigned using virtual void volatile \
             wchar_t while xor",
        ),
        fixed_functions: Names("main"),
        override_marks: Names("override"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        starts: Names("main wmain WinMain DllMain"),
        special_names: Names("_ __* operator*"),
        hooks: Names("begin end size data what swap get"),
        has_reflection: true,
        inert_annotations: Names("deprecated"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("CMakeLists.txt Makefile.am"),
        is_application: |package| {
            package.has_main && !package.says(&["add_library", "lib_LTLIBRARIES"])
        },
        publishes: |symbol| !symbol.flags.contains(Flags::INTERNAL) || symbol.path.contains(".h"),
        ..Packaging::PLAIN
    },
};
