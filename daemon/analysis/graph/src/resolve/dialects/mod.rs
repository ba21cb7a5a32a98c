//! What only some languages do. Each module serves a policy of [`fgd_facts::Rules`].

mod dynamic_classes;
mod imported_extensions;
pub mod includes;
mod letter_case;
mod open_overloads;
mod qualifiers;
mod scoped_traits;
mod separate_statics;
