//! Where a document lives, and how far that place is trusted.

use std::fmt;
use std::path::{Path, PathBuf};

use fgd_https::is_loopback;
use url::{Origin, Url};

use crate::guard::{Refusal, check_url};

pub enum Source {
    File(PathBuf),
    Web(Address),
}

pub struct Address {
    pub url: Url,
    /// The one server that the user chose. Every other is a stranger's, also after a redirect.
    pub trusted: Option<Origin>,
}

impl Source {
    /// A URL or a path that the user set. A relative path starts at `folder`.
    pub fn configured(written: &str, folder: Option<&Path>) -> Result<Source, String> {
        match parse_url(written) {
            Some(url) if matches!(url.scheme(), "http" | "https") => Ok(Source::Web(Address {
                trusted: Some(url.origin()),
                url,
            })),
            Some(url) => file_path(&url)
                .map(Source::File)
                .ok_or_else(|| "it is no http, https or file URL".to_owned()),
            None => Ok(Source::File(folder.unwrap_or(Path::new("")).join(written))),
        }
    }

    /// A graph that this registry names.
    pub fn graph(&self, written: &str) -> Result<Source, Refusal> {
        let (url, trusted) = match self {
            Source::Web(registry) if is_loopback(&registry.url) => {
                (registry.url.join(written).ok(), registry.trusted.clone())
            }
            Source::Web(registry) => (registry.url.join(written).ok(), None),
            Source::File(registry) => match parse_url(written) {
                Some(url) if url.scheme() != "file" => (Some(url), None),
                url => {
                    return beside(
                        registry,
                        &url.as_ref()
                            .and_then(file_path)
                            .unwrap_or_else(|| written.into()),
                    );
                }
            },
        };
        let address = Address {
            url: url.ok_or_else(|| Refusal("it is not a URL".to_owned()))?,
            trusted,
        };
        address.check(&address.url)?;
        Ok(Source::Web(address))
    }
}

impl Address {
    pub fn trusts(&self, hop: &Url) -> bool {
        self.trusted.as_ref() == Some(&hop.origin())
    }

    pub fn check(&self, hop: &Url) -> Result<(), Refusal> {
        if self.trusts(hop) {
            Ok(())
        } else {
            check_url(hop)
        }
    }
}

/// Shown without credentials or a query, either of which may be secret.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::File(path) => path.display().fmt(f),
            Source::Web(Address { url, .. }) => {
                write!(f, "{}{}", url.origin().ascii_serialization(), url.path())
            }
        }
    }
}

/// `C:\graphs` is a path, though it reads as a URL with the scheme `c`.
fn parse_url(written: &str) -> Option<Url> {
    Url::parse(written)
        .ok()
        .filter(|url| url.scheme().len() > 1)
}

fn file_path(url: &Url) -> Option<PathBuf> {
    (url.scheme() == "file")
        .then(|| url.to_file_path().ok())
        .flatten()
}

/// The file at `path`, if it is inside the registry's folder once links are followed.
fn beside(registry: &Path, path: &Path) -> Result<Source, Refusal> {
    let inside = || {
        let folder = registry.parent()?.canonicalize().ok()?;
        folder
            .join(path)
            .canonicalize()
            .ok()
            .filter(|file| file.starts_with(&folder))
    };
    inside()
        .map(Source::File)
        .ok_or_else(|| Refusal("it is no file inside the registry's folder".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn may_name(registry: &str, graph: &str) -> bool {
        Source::configured(registry, None)
            .unwrap()
            .graph(graph)
            .is_ok()
    }

    #[test]
    fn only_a_registry_on_loopback_may_name_its_own_server_without_https() {
        assert!(may_name(
            "http://127.0.0.1:8001/r.json",
            "http://127.0.0.1:8001/g.json"
        ));
        assert!(may_name("http://127.0.0.1:8001/r.json", "graphs/g.json"));
        assert!(!may_name(
            "http://127.0.0.1:8001/r.json",
            "http://127.0.0.1:8002/g.json"
        ));
        assert!(!may_name(
            "http://registry.example/r.json",
            "http://registry.example/g.json"
        ));
        assert!(!may_name(
            "https://10.0.0.1/r.json",
            "https://10.0.0.1/g.json"
        ));
        assert!(may_name(
            "https://registry.example/r.json",
            "https://graphs.example/g.json"
        ));
    }

    #[test]
    fn a_registry_on_the_web_may_name_no_file() {
        assert!(!may_name(
            "https://registry.example/r.json",
            "file:///graphs/g.json"
        ));
        assert!(!may_name(
            "http://127.0.0.1:8001/r.json",
            "file:///graphs/g.json"
        ));
    }
}
