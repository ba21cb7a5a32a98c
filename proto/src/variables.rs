//! Settings belong to a connection: a client reads them from its own environment and sends them
//! with each call.

use std::collections::HashMap;
use std::ffi::OsStr;

pub type Variables = HashMap<String, String>;

const PREFIXES: [&str; 5] = ["FASTGRAPH_", "FC_", "WS_", "WINDSURF_", "UNDERSTAND_"];

pub fn variables_from_environment() -> Variables {
    std::env::vars_os()
        .filter(|(name, _)| is_setting(name))
        .map(|(name, value)| {
            (
                name.to_string_lossy().into_owned(),
                value.to_string_lossy().into_owned(),
            )
        })
        .collect()
}

pub fn is_setting(name: &OsStr) -> bool {
    PREFIXES
        .iter()
        .any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}
