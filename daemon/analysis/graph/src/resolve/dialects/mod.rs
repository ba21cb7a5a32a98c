//! What only some languages do. Each module serves a policy of [`fgd_facts::Rules`].

pub mod includes;
mod qualifiers;
mod receivers;
mod traits;
