//! Names that no source file spells, on which the lowerings and the resolver agree.

use crate::Name;

/// A name with a meaning of its own to the resolver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// Every constructor is also bound under this name.
    Constructor,
    /// The member that runs when a value is called, unless the language has a name for that.
    Call,
    /// The member that gives its type to every member that a type does not declare.
    AnyMember,
    /// A keyword argument of this name goes to the last parameter, as a trailing lambda does.
    LastParameter,
    /// A namespace whose space the module resolver chooses: see [`crate::Placement::facade`].
    Facade,
    /// Hidden fields of a type, one for each type that converts to it implicitly.
    ConvertsFrom,
    /// Hidden fields of a type, one for each type that it converts to implicitly.
    ConvertsTo,
}

impl Special {
    /// What a lowering gives to the builder. It is no identifier in any language.
    pub const fn text(self) -> &'static str {
        match self {
            Self::Constructor => "<new>",
            Self::Call => "<call>",
            Self::AnyMember => "<any>",
            Self::LastParameter => "<last>",
            Self::Facade => "<facade>",
            Self::ConvertsFrom => "<from>",
            Self::ConvertsTo => "<to>",
        }
    }

    pub const fn name(self) -> Name {
        Name::of(self.text())
    }
}
