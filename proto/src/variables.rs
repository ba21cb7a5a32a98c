//! Settings belong to a connection: a client reads them from its own environment and sends them
//! with each call.

use std::collections::HashMap;
use std::ffi::OsStr;

pub type Variables = HashMap<String, String>;

const PREFIXES: [&str; 5] = ["FASTGRAPH_", "FC_", "WS_", "WINDSURF_", "UNDERSTAND_"];
const PROXY_NAMES: [&str; 4] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];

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
    let name = name.to_string_lossy();
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || PROXY_NAMES
            .iter()
            .any(|proxy| name.eq_ignore_ascii_case(proxy))
}

/// The proxy that a connection's variables name for one scheme. It has no `Debug`, because the
/// address may hold a password.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Proxy {
    pub address: String,
    /// The hosts to reach directly, as `NO_PROXY` lists them.
    pub exceptions: String,
}

impl Proxy {
    /// `scheme` is `http` or `https`. As in curl, a variable in lower case wins.
    pub fn for_scheme<'v>(
        scheme: &str,
        variable: impl Fn(&str) -> Option<&'v str>,
    ) -> Option<Proxy> {
        let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
        let address =
            either_case(&format!("{scheme}_proxy")).or_else(|| either_case("all_proxy"))?;
        let exceptions = either_case("no_proxy").unwrap_or_default();
        (exceptions != "*").then(|| Proxy {
            address: address.to_owned(),
            exceptions: exceptions.to_owned(),
        })
    }
}
