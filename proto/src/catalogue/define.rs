//! The notation in which tools are defined.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Meaning, Parameter, Tool, Type};

/// The arguments of one tool.
pub trait Arguments: DeserializeOwned {
    const TOOL: &'static Tool;
}

/// A type that a parameter can have, which decides its schema and whether it is required.
pub(super) trait Argument {
    const PARAMETER: Parameter;
}

impl Argument for String {
    const PARAMETER: Parameter = Parameter::of(Type::Text).required();
}

impl Argument for usize {
    const PARAMETER: Parameter = Parameter::of(Type::Count {
        default: None,
        bounds: None,
    })
    .required();
}

impl Argument for bool {
    const PARAMETER: Parameter = Parameter::of(Type::Switch);
}

impl Argument for Vec<String> {
    const PARAMETER: Parameter = Parameter::of(Type::Texts);
}

impl<T: Argument> Argument for Option<T> {
    const PARAMETER: Parameter = T::PARAMETER.optional();
}

/// The parameter that points one call at another project. The daemon has acted on it by the time
/// that a tool runs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Root(pub Option<String>);

impl Argument for Root {
    const PARAMETER: Parameter = Parameter::of(Type::Text)
        .means(Meaning::Root)
        .help("Another project, or a subfolder");
}

/// Defines a list of tools, and for each the struct of its arguments.
///
/// ```text
/// tools! {
///     NAVIGATION:
///     ModuleCycles { name: "module_cycles", description: "…" } takes {
///         /// The most cycles to list
///         max_cycles: usize => or(10),
///     }
/// }
/// ```
///
/// A field's comment is its help for people. What follows `=>` are methods of [`Parameter`].
macro_rules! tools {
    ($list:ident: $(
        $arguments:ident { $($property:ident: $value:expr),* $(,)? } takes {$(
            $(#[doc = $help:literal])*
            $field:ident: $type:ty $(=> $($method:ident($($operand:expr),*)).+)?,
        )*}
    )*) => {
        pub(super) const $list: &[&super::Tool] = &[$(<$arguments as super::Arguments>::TOOL),*];
        $(
            #[derive(Clone, Debug, serde::Deserialize)]
            pub struct $arguments {$(
                $(#[doc = $help])*
                pub $field: $type,
            )*}

            impl super::Arguments for $arguments {
                const TOOL: &'static super::Tool = &super::Tool {
                    $($property: $value,)*
                    parameters: &[$(
                        <$type as super::define::Argument>::PARAMETER
                            .named(stringify!($field))
                            .help(concat!($($help),*))
                            $($(.$method($($operand),*))+)?
                    ),*],
                    ..super::Tool::PLAIN
                };
            }
        )*
    };
}

/// Defines an enum that a parameter chooses from by these words.
macro_rules! choice {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
        pub enum $name {$(
            #[serde(rename = $word)]
            $variant,
        )*}

        impl $name {
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl super::define::Argument for $name {
            const PARAMETER: super::Parameter = super::Parameter::of(super::Type::Choice {
                words: &[$($word),*],
                default: None,
            })
            .required();
        }
    };
}

pub(super) use {choice, tools};
