//! Files that are never read, judged by name. No rule brings one back.

use fgd_facts::path;

pub(crate) fn is_secret(path: &str) -> bool {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    is_secret_file(&path) || path::parent(&path).split('/').any(is_credential_folder)
}

pub(crate) fn is_credential_folder(name: &str) -> bool {
    const FOLDERS: [&str; 7] = [
        ".ssh",
        ".aws",
        ".gnupg",
        ".kube",
        ".azure",
        ".gcloud",
        ".password-store",
    ];
    FOLDERS
        .iter()
        .any(|folder| name.eq_ignore_ascii_case(folder))
}

/// Extensions, and names of dot files, that only secrets have.
#[rustfmt::skip]
const SECRET_EXTENSIONS: [&str; 30] = [
    "env", "envrc", "pem", "key", "p8", "p12", "pfx", "jks", "keystore", "ppk", "kdbx", "tfstate",
    "tfvars", "kubeconfig", "netrc", "npmrc", "pypirc", "pgpass", "htpasswd", "git-credentials",
    "dockercfg", "s3cfg", "secret", "secrets", "vault-token", "vault_pass", "boto", "keytab",
    "ovpn", "token",
];

/// Formats that hold values and no code. A file without an extension counts too.
const DATA_EXTENSIONS: [&str; 11] = [
    "",
    "json",
    "yaml",
    "yml",
    "toml",
    "ini",
    "cfg",
    "conf",
    "properties",
    "txt",
    "csv",
];

/// What editors and people add to the name of a copy.
const BACKUP_EXTENSIONS: [&str; 7] = ["bak", "backup", "old", "orig", "save", "swp", "local"];

/// Judges a file by its name and by the folder that it is directly in.
pub(super) fn is_secret_file(path: &str) -> bool {
    let name = path::file_name(path).to_ascii_lowercase();
    let mut name = name.trim_end_matches('~');
    while BACKUP_EXTENSIONS.contains(&path::extension(name)) {
        name = path::stem(name);
    }
    let extension = path::extension(name);
    let is_ssh_key = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
        .iter()
        .any(|key| name.starts_with(key))
        && !matches!(
            extension,
            "py" | "js" | "ts" | "go" | "rs" | "java" | "c" | "h"
        );
    let is_environment = [".env.", ".env-", ".env_", ".dev.vars"]
        .iter()
        .any(|start| name.starts_with(start));
    let is_data = DATA_EXTENSIONS.contains(&extension) || name.rfind('.') == Some(0);
    let folder = path::file_name(path::parent(path));
    let is_in_secrets_folder = matches!(folder, "secrets" | ".secrets");
    let is_tool_login = matches!(
        (folder, name),
        (".docker", "config.json") | ("gh", "hosts.yml") | (_, ".my.cnf" | ".terraformrc")
    );
    is_ssh_key
        || is_tool_login
        || is_environment
        || SECRET_EXTENSIONS.contains(&extension)
        || (is_data && (is_in_secrets_folder || is_named_for_secrets(name)))
}

/// `secrets.prod.yaml`, `client_secret.json`, `prod.tfvars.json`.
fn is_named_for_secrets(name: &str) -> bool {
    let is_secret_word = |word| {
        matches!(
            word,
            "secret" | "secrets" | "credential" | "credentials" | "kubeconfig" | "netrc" | "tfvars"
        )
    };
    let is_secret_json = path::extension(name) == "json"
        && ["secret", "credential", "service-account", "service_account"]
            .iter()
            .any(|word| name.contains(word));
    is_secret_json || name.split(['.', '-', '_']).any(is_secret_word)
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn secrets_are_told_from_code_about_secrets() {
        for path in [
            ".env",
            "a/.env.local",
            "prod.ENV",
            "tls/site.pem",
            "id_rsa",
            "client_secret.json",
            ".ssh/a.py",
            "secrets/db_password.txt",
            "secrets.prod.yaml",
            "app-secrets.yml",
            "prod.env.bak",
            "prod.tfvars.json",
            ".dev.vars",
            ".docker/config.json",
            ".vault-token",
        ] {
            assert!(is_secret(path), "{path}");
        }
        for path in [
            "env.py",
            "secrets.py",
            "credentials.go",
            "keys/key.rs",
            "id_rsa_parser.py",
            "vite.env.d.ts",
            "secrets/store.go",
            "docs/secrets.md",
        ] {
            assert!(!is_secret(path), "{path}");
        }
    }
}
