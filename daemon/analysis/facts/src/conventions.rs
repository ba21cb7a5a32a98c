//! What a language's names mean beyond its scopes: which of them a rename may take or give, and
//! which are reached without being written. The resolver reads none of this.

use crate::{Facts, Flags};

/// A language's part in `rename` and `unused`. What its frameworks add is in their rule files.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub naming: Naming,
    pub implicit_uses: ImplicitUses,
    pub packaging: Packaging,
}

impl Conventions {
    /// Those of a template, in which anything may be used from outside.
    pub const OPEN: Conventions = Conventions {
        naming: Naming::PLAIN,
        implicit_uses: ImplicitUses {
            entry_files: Names("*"),
            has_reflection: true,
            loads_files: true,
            ..ImplicitUses::NONE
        },
        packaging: Packaging::PLAIN,
    };
}

/// Words between white space. A `*` inside one, or one at each of its ends, stands for any text.
#[derive(Clone, Copy, Debug)]
pub struct Names<'a>(pub &'a str);

impl<'a> Names<'a> {
    pub const NONE: Names<'static> = Names("");

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.0.split_ascii_whitespace()
    }

    pub fn has(self, name: &str) -> bool {
        self.words().any(|pattern| {
            let Some((start, end)) = pattern.split_once('*') else {
                return name == pattern;
            };
            match end.strip_suffix('*') {
                Some(middle) => name.contains(middle),
                None => name
                    .strip_prefix(start)
                    .is_some_and(|rest| rest.ends_with(end)),
            }
        })
    }
}

/// Which names a declaration may have, and which it must keep.
#[derive(Clone, Copy, Debug)]
pub struct Naming {
    /// The words that no declaration may have. Those that are reserved only in some places are left
    /// out.
    pub reserved: Names<'static>,
    /// `cart.delete()` is allowed, as a member is always named after a receiver.
    pub members_may_be_reserved: bool,
    /// `$` is a letter, and not a mark before a variable's name.
    pub dollar_is_letter: bool,
    /// What a function's name may end in, as `empty?` does.
    pub function_suffixes: &'static [char],
    pub capitals: Capitals,
    /// Top-level names collide within a file only, and not throughout its folder.
    pub has_file_scopes: bool,
    /// A type and a value of one name are imported and exported as one.
    pub merges_declarations: bool,
    /// A value is of an interface if it has its members, and nothing in the graph says so.
    pub types_match_by_shape: bool,
    /// A top-level type must be in a file of its name.
    pub types_name_files: bool,
    /// A constructor is an ordinary function, whose name is only a habit.
    pub constructors_are_functions: bool,
    /// The language or its standard library calls these by name.
    pub fixed_functions: Names<'static>,
    pub fixed_methods: Names<'static>,
    /// The same for methods with no parameter, with one, and so on.
    pub fixed_methods_by_arity: &'static [Names<'static>],
    /// The modifiers and annotations that say that a member overrides another.
    pub override_marks: Names<'static>,
}

impl Naming {
    pub const PLAIN: Naming = Naming {
        reserved: Names::NONE,
        members_may_be_reserved: false,
        dollar_is_letter: false,
        function_suffixes: &[],
        capitals: Capitals::Free,
        has_file_scopes: false,
        merges_declarations: false,
        types_match_by_shape: false,
        types_name_files: false,
        constructors_are_functions: false,
        fixed_functions: Names::NONE,
        fixed_methods: Names::NONE,
        fixed_methods_by_arity: &[],
        override_marks: Names::NONE,
    };
}

/// What a capital at the start of a name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capitals {
    Free,
    /// Other packages can use it, and a library's interface may ask for it.
    Exported,
    Constant,
    /// As a tag, it is a component and not an element of the platform.
    Component,
}

/// How code comes to run although nothing names it.
#[derive(Clone, Copy, Debug)]
pub struct ImplicitUses {
    /// The functions at which a program starts.
    pub starts: Names<'static>,
    /// What the language itself uses, at any level, such as operators.
    pub special_names: Names<'static>,
    /// The methods that the standard library calls on any object that it is given.
    pub hooks: Names<'static>,
    /// The files that the language's own tools load, by their names or their stems.
    pub entry_files: Names<'static>,
    /// The names of its files that are templates, for which [`Conventions::OPEN`] holds.
    pub template_files: Names<'static>,
    /// The names of the files whose top level runs when they are shown, not when they are loaded.
    pub component_files: Names<'static>,
    /// The stem of the file that stands for its folder.
    pub index_file: Option<&'static str>,
    /// Programs commonly load a file by its path.
    pub loads_files: bool,
    /// Programs commonly find types by their supertypes, and members by computed names.
    pub has_reflection: bool,
    /// An import that names nothing in a module gives all of it, and exports are there to be read.
    pub modules_are_values: bool,
    /// Code that is given a type can take any of its members.
    pub types_are_open: bool,
    /// No interface says which methods the library behind a class's decorator will call.
    pub decorators_call_methods: bool,
    /// The functions that look up a member by a name that they are given.
    pub member_lookups: Names<'static>,
    /// The same for a top-level name.
    pub global_lookups: Names<'static>,
    /// The text before and after a type's name that makes a value of the type itself.
    pub class_literal: Option<(&'static str, &'static str)>,
    /// The decorators, annotations and attributes that register nothing.
    pub inert_annotations: Names<'static>,
    /// The standard types that call no method of their subtypes by name.
    pub inert_bases: Names<'static>,
}

impl ImplicitUses {
    pub const NONE: ImplicitUses = ImplicitUses {
        starts: Names::NONE,
        special_names: Names::NONE,
        hooks: Names::NONE,
        entry_files: Names::NONE,
        template_files: Names::NONE,
        component_files: Names::NONE,
        index_file: None,
        loads_files: false,
        has_reflection: false,
        modules_are_values: false,
        types_are_open: true,
        decorators_call_methods: false,
        member_lookups: Names::NONE,
        global_lookups: Names::NONE,
        class_literal: None,
        inert_annotations: Names::NONE,
        inert_bases: Names::NONE,
    };
}

/// Which packages are libraries, and what those publish.
#[derive(Clone, Copy, Debug)]
pub struct Packaging {
    pub build_files: Names<'static>,
    pub is_application: fn(&Package<'_>) -> bool,
    /// The paths that the build files give to those who import the package.
    pub entry_paths: fn(&Package<'_>) -> Vec<String>,
    /// Whether code outside a library may name a symbol of it.
    pub publishes: fn(&Declared<'_>) -> bool,
}

impl Packaging {
    pub const PLAIN: Packaging = Packaging {
        build_files: Names::NONE,
        is_application: |package| package.has_main,
        entry_paths: |_| Vec::new(),
        publishes: |symbol| !symbol.is_hidden(),
    };
}

/// The files below a folder that has build files, or those that have none above them.
pub struct Package<'a> {
    /// The text of its build files, if it has any.
    pub build: Option<&'a str>,
    pub has_main: bool,
}

impl Package<'_> {
    /// Whether a build file has one of `phrases`, which are written without white space.
    pub fn says(&self, phrases: &[&str]) -> bool {
        let squeezed = String::from_iter(self.build.unwrap_or_default().split_whitespace());
        phrases.iter().any(|phrase| squeezed.contains(phrase))
    }

    /// Whether its build file has one of `phrases` or, if there is none, it has a `main`.
    pub fn is_built_to_run(&self, phrases: &[&str]) -> bool {
        self.build.map_or(self.has_main, |_| self.says(phrases))
    }
}

/// A symbol of a library.
pub struct Declared<'a> {
    pub name: &'a str,
    pub flags: Flags,
    pub is_top_level: bool,
    pub path: &'a str,
    pub facts: &'a Facts,
    /// Whether one of these words stands before its name. It reads the file.
    pub has_modifier: &'a dyn Fn(Names<'_>) -> bool,
}

impl Declared<'_> {
    pub fn is_hidden(&self) -> bool {
        self.flags.intersects(Flags::PRIVATE | Flags::FILE_LOCAL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        let names = Names("main get* *Callback *gen* __*__");
        for name in [
            "main",
            "getTotal",
            "connectedCallback",
            "api_generated",
            "__len__",
        ] {
            assert!(names.has(name), "{name}");
        }
        for name in ["domain", "forget", "Callbacks", "__own", ""] {
            assert!(!names.has(name), "{name}");
        }
    }
}
