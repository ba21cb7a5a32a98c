pub(crate) fn is_secret(path: &str) -> bool {
    [".env", ".pem", ".key"].iter().any(|ending| path.ends_with(ending))
}
