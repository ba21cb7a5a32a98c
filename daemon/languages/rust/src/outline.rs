//! What a lowering tells the module resolver: entries of the outline, and module specifiers.

/// An entry of a file's outline. `within` is the path of the inline modules around it, joined by
/// `/`.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// `mod name;`, with its `#[path]` if it has one.
    Module {
        within: &'a str,
        name: &'a str,
        path: &'a str,
        is_active: bool,
    },
    Macro {
        within: &'a str,
        name: &'a str,
        is_exported: bool,
    },
    /// The file starts with a `#![cfg]` that does not hold.
    Inactive,
}

impl<'a> Entry<'a> {
    pub fn encode(self) -> String {
        match self {
            Self::Module {
                within,
                name,
                path,
                is_active,
            } => format!("mod\n{within}\n{name}\n{is_active}\n{path}"),
            Self::Macro {
                within,
                name,
                is_exported,
            } => format!("macro\n{within}\n{name}\n{is_exported}"),
            Self::Inactive => "inactive".into(),
        }
    }

    pub fn decode(text: &'a str) -> Option<Entry<'a>> {
        let mut fields = text.split('\n');
        let [kind, within, name, flag, path] = std::array::from_fn(|_| fields.next().unwrap_or(""));
        match kind {
            "mod" => Some(Self::Module {
                within,
                name,
                path,
                is_active: flag == "true",
            }),
            "macro" => Some(Self::Macro {
                within,
                name,
                is_exported: flag == "true",
            }),
            "inactive" => Some(Self::Inactive),
            _ => None,
        }
    }
}

// Beside these, the entry of a `mod name;` is the specifier of that module.
pub const CRATE: &str = "crate";
/// Followed by one `^` for each further step up.
pub const SUPER: &str = "super";
pub const STANDARD: &str = "std";
/// Followed by the name of a crate.
pub const EXTERN: &str = "::";
/// Followed by the name of a macro: the module that defines it.
pub const MACRO: &str = "!";
