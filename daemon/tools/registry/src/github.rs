//! The spellings of a GitHub repository.

/// Whether this is `owner/repo`.
pub fn is_id(written: &str) -> bool {
    let is_part = |part: &str| {
        (1..=100).contains(&part.len())
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    written
        .split_once('/')
        .is_some_and(|(owner, repo)| is_part(owner) && is_part(repo))
}

/// The `owner/repo` of a web address, a clone address in any protocol, or a shorthand.
pub fn id_in(address: &str) -> Option<String> {
    let address = address.trim().split(['?', '#']).next()?;
    let path = match address.split_once("://") {
        Some((_, rest)) => rest
            .split_once('/')
            .and_then(|(authority, path)| on_github(authority, path))?,
        None if is_id(address) && !address.starts_with("github.com/") => address,
        None => address
            .split_once([':', '/'])
            .and_then(|(authority, path)| on_github(authority, path))?,
    };
    let mut parts = path.split('/').filter(|part| !part.is_empty());
    let owner = parts.next()?;
    let repo = parts.next()?;
    Some(format!(
        "{owner}/{}",
        repo.strip_suffix(".git").unwrap_or(repo)
    ))
    .filter(|id| is_id(id))
}

fn on_github<'p>(authority: &str, path: &'p str) -> Option<&'p str> {
    let host = authority
        .rsplit('@')
        .next()?
        .split(':')
        .next()?
        .to_ascii_lowercase();
    match host.as_str() {
        "github"
        | "github.com"
        | "www.github.com"
        | "ssh.github.com"
        | "raw.githubusercontent.com" => Some(path),
        "api.github.com" => path.strip_prefix("repos/"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_id() {
        let spellings = "https://github.com/acme/shop.js http://www.GitHub.com/acme/shop.js/ \
             github.com/acme/shop.js https://github.com/acme/shop.js.git \
             https://github.com/acme/shop.js/tree/main/src?tab=x#L3 acme/shop.js \
             git@github.com:acme/shop.js.git ssh://git@github.com/acme/shop.js \
             ssh://git@ssh.github.com:443/acme/shop.js.git git://github.com/acme/shop.js \
             git+https://me:word@github.com/acme/shop.js.git github:acme/shop.js \
             https://api.github.com/repos/acme/shop.js \
             https://raw.githubusercontent.com/acme/shop.js/main/graph.json";
        for written in spellings.split_whitespace() {
            assert_eq!(id_in(written).as_deref(), Some("acme/shop.js"), "{written}");
        }
    }

    #[test]
    fn another_host_or_half_an_id_gives_none() {
        let others = "https://gitlab.com/acme/shop https://github.com.example/acme/shop \
             https://github.com@example.com/acme/shop https://example.com/github.com/acme/shop \
             https://github.com/acme github.com/acme shop /srv/git/shop.git";
        for written in others.split_whitespace() {
            assert_eq!(id_in(written), None, "{written}");
        }
    }
}
