//! Files that are never read, judged by name. No rule brings one back.

use fgd_facts::path;

pub(crate) fn is_secret(path: &str) -> bool {
    let mut parts = path.rsplit(['/', std::path::MAIN_SEPARATOR]);
    parts.next().is_some_and(is_secret_file) || parts.any(is_credential_folder)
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

#[rustfmt::skip]
pub(super) fn is_secret_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (stem, extension) = (path::stem(&name), path::extension(&name));
    let by_extension = match extension {
        "env" | "envrc" | "pem" | "key" | "p8" | "p12" | "pfx" | "jks" | "keystore" | "ppk" | "kdbx" | "tfstate"
        | "tfvars" | "kubeconfig" | "netrc" | "npmrc" | "pypirc" | "pgpass" | "htpasswd" | "git-credentials"
        | "dockercfg" | "s3cfg" | "secret" | "secrets" => true,
        "json" => ["secret", "credential", "service-account", "service_account"].iter().any(|word| stem.contains(word)),
        "" | "yaml" | "yml" | "toml" | "ini" | "cfg" | "conf" | "properties" | "txt" | "csv" => {
            matches!(stem.trim_start_matches('.'), "secrets" | "credentials" | "kubeconfig" | "_netrc")
        }
        _ => false,
    };
    let is_ssh_key = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| name.starts_with(key));
    by_extension
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || name.ends_with(".tfstate.backup")
        || (is_ssh_key && !matches!(extension, "py" | "js" | "ts" | "go" | "rs" | "java" | "c" | "h"))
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
        ] {
            assert!(!is_secret(path), "{path}");
        }
    }
}
