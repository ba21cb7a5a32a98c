//! The policies in which languages differ. The resolver branches on these, never on a language.

use crate::{Conventions, Name, Special};

/// How one language looks names up and chooses between functions.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Languages that can call each other share a realm.
    pub realm: Name,
    /// Joins the parts of a qualified name.
    pub separator: &'static str,
    pub visibility: Visibility,
    pub bare_names: BareNames,
    pub call_lookup: CallLookup,
    pub letter_case: LetterCase,
    pub glob_imports: GlobImports,
    pub outside_names: OutsideNames,
    pub outside_members: OutsideMembers,
    pub statics: Statics,
    pub closures: Closures,
    pub default_arguments: DefaultArguments,
    pub extensions: Extensions,
    pub conformance: Conformance,
    pub overloads: Overloads,
    pub overload_sets: OverloadSets,
    pub generics: Generics,
    pub named_types: NamedTypes,
    pub classes: Classes,
    /// The member that runs when a value is called.
    pub call_member: Name,
    /// When a type lacks a member, the search goes on in the type of this one.
    pub deref_member: Option<Name>,
    /// The member of a library that an import with no name takes, and that is the library itself.
    pub default_export: Option<Name>,
    /// The prelude type that every other extends.
    pub root_type: Option<Name>,
    /// The type parameter of the prelude that stands for the class whose field holds the value.
    pub owner_parameter: Option<Name>,
    /// Implicit conversions between prelude types as (from, to, cost). One step of inheritance
    /// costs 1.
    pub conversions: &'static [(&'static str, &'static str, u16)],
    /// What tools know of its names.
    pub conventions: &'static Conventions,
}

impl Rules {
    /// The plainest rules, for a language to amend.
    pub const fn new(realm: &str) -> Rules {
        Rules {
            realm: Name::of(realm),
            separator: ".",
            visibility: Visibility::Modules,
            bare_names: BareNames::Lexical,
            call_lookup: CallLookup::Ordinary,
            letter_case: LetterCase::Exact,
            glob_imports: GlobImports::Eager,
            outside_names: OutsideNames::Certain,
            outside_members: OutsideMembers::Forwarded,
            statics: Statics::Shared,
            closures: Closures::SeeLaterLocals,
            default_arguments: DefaultArguments::Own,
            extensions: Extensions::Global,
            conformance: Conformance::Declared,
            overloads: Overloads::Signatures,
            overload_sets: OverloadSets::Closed,
            generics: Generics::Inferred,
            named_types: NamedTypes::Values,
            classes: Classes::Fixed,
            call_member: Special::Call.name(),
            deref_member: None,
            default_export: None,
            root_type: None,
            owner_parameter: None,
            conversions: &[],
            conventions: &Conventions::OPEN,
        }
    }

    /// The rules that Java and its relatives share, where every class extends `root_type`.
    pub const fn class_based(realm: &str, root_type: &str) -> Rules {
        Rules {
            bare_names: BareNames::Members,
            outside_names: OutsideNames::Presumed,
            outside_members: OutsideMembers::Declared,
            overloads: Overloads::Distinct,
            overload_sets: OverloadSets::Open,
            generics: Generics::Bounded,
            named_types: NamedTypes::References,
            root_type: Some(Name::of(root_type)),
            ..Rules::new(realm)
        }
    }
}

/// Which files see a top-level declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// Those that share or import its module.
    Modules,
    /// Those that include its file as text, directly or not. A linker joins prototypes to bodies.
    Includes,
}

/// What a name with no receiver can be inside a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareNames {
    /// A local or a top-level name. A member needs `self.` or `this.`.
    Lexical,
    /// Also a member of the receiver: `total()` is `this.total()`.
    Members,
}

/// Where a call looks for a function that has no receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallLookup {
    /// In the scopes around it.
    Ordinary,
    /// `swap(a, b)` also looks in the namespaces of its arguments' types.
    ArgumentDependent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetterCase {
    Exact,
    /// A function or type that is not found as it is spelled is looked for in lower case, under
    /// which name the lowering binds it too.
    Folded,
}

/// Which files an import of a whole space depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobImports {
    /// All of them, since it loads them.
    Eager,
    /// Only those that the importing file goes on to use.
    Lazy,
}

/// How sure it is that a name which seems to come from a library does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutsideNames {
    /// An import says so.
    Certain,
    /// An unread supertype or package merely could supply it, so a declaration of the project that
    /// the name may also mean is preferred.
    Presumed,
}

/// Whose members a value of a library's type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutsideMembers {
    /// Only those that the type declares or inherits, whatever its type arguments are.
    Declared,
    /// It may pass on those of the project's types, as by `Deref`, `__getattr__` or a mapped type.
    Forwarded,
}

/// Whether a type and its instances see each other's methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statics {
    Shared,
    /// They do not. A supertype that is written as [`crate::Expr::TypeOf`] gives the methods of its
    /// instances to the type itself.
    Separate,
}

/// Where the members of a [`crate::DeclKind::Extension`] can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extensions {
    /// Wherever the type can.
    Global,
    /// Those of an extension that adds a trait belong to the trait, which must be in scope.
    TraitScoped,
    /// In the files that have the extension's space in view, or that import the member by name.
    Imported,
    /// An extension only defines what the type's body declares: `void Cart::clear() {}`.
    OutOfLine,
}

/// How a type comes to implement an interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conformance {
    Declared,
    /// By having all of its methods.
    Structural,
}

/// What several functions of one name in one scope are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloads {
    /// Signatures of one function: the arguments choose the return type only.
    Signatures,
    /// Different functions: the arguments choose the target.
    Distinct,
}

/// Whether the overloads in sight are all that there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverloadSets {
    Closed,
    /// Supertypes and extensions add to them, so a library's type may hold more.
    Open,
}

/// What a type parameter is to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generics {
    /// It stands for whatever the arguments give, and type arguments must match.
    Inferred,
    /// It is a subtype of its bound or of the root type, and type arguments may vary by subtyping.
    Bounded,
    /// It is deduced to be exactly one type, and a pack takes any number of them.
    Templates,
}

/// How much of a class its own declaration says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classes {
    Fixed,
    /// A class may use members that only its subclasses declare. It may be passed to an untyped
    /// parameter, which then decides the result, and to the prelude by its name in a string.
    Dynamic,
}

/// What the name of a type says about its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedTypes {
    /// They need not admit null, and an unread name may be an alias of a built-in type.
    Values,
    /// They are references that admit null, and an unread name is a class of its own.
    References,
}

/// Where a method gets the values of the arguments that a call leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultArguments {
    Own,
    /// An override may state none, and has those of the method that it overrides.
    Inherited,
}

/// Which locals of the function around it a nested function sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closures {
    /// Also one that is declared after it, since it runs later.
    SeeLaterLocals,
    SeeEarlierLocals,
}
