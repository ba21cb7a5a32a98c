//! The user's folders, where other programs keep their settings.

use std::io;
use std::path::PathBuf;

pub struct UserFolders {
    pub home: PathBuf,
    /// `XDG_CONFIG_HOME` or `~/.config`, which some programs use on every system.
    pub xdg_config: PathBuf,
    /// The system's own place for settings.
    pub config: PathBuf,
    /// The system's own place for caches. On Windows it holds all that stays on this machine.
    pub local: PathBuf,
}

impl UserFolders {
    /// Reads the environment, as MCP clients do. The `directories` crate asks the Windows shell,
    /// which ignores `USERPROFILE` and so can name another home than theirs.
    pub fn from_environment() -> io::Result<UserFolders> {
        let home =
            std::env::home_dir().ok_or_else(|| io::Error::other("there is no home directory"))?;
        Ok(UserFolders::on(std::env::consts::OS, home, folder_in))
    }

    fn on(system: &str, home: PathBuf, variable: impl Fn(&str) -> Option<PathBuf>) -> UserFolders {
        let folder = |name, usual| variable(name).unwrap_or_else(|| home.join(usual));
        let xdg_config = folder("XDG_CONFIG_HOME", ".config");
        let config = match system {
            "windows" => folder("APPDATA", "AppData/Roaming"),
            "macos" => home.join("Library/Application Support"),
            _ => xdg_config.clone(),
        };
        let local = match system {
            "windows" => folder("LOCALAPPDATA", "AppData/Local"),
            "macos" => home.join("Library/Caches"),
            _ => folder("XDG_CACHE_HOME", ".cache"),
        };
        UserFolders {
            home,
            xdg_config,
            config,
            local,
        }
    }
}

/// The folder that a variable names, unless it is unset or empty.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    let value = std::env::var_os(variable)?;
    (!value.is_empty()).then(|| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_the_folders_follow_the_variables_and_else_the_profile() {
        let variable = |name: &str| (name == "APPDATA").then(|| "/roaming".into());
        let folders = UserFolders::on("windows", "/profile".into(), variable);
        assert_eq!(folders.config, PathBuf::from("/roaming"));
        assert_eq!(folders.local, PathBuf::from("/profile/AppData/Local"));
    }
}
