//! Which code is for the usual build: 64-bit x86 Linux, with the optional features on.
//!
//! The rest is indexed too. Where both define a name, the usual build's definition wins.

use fgd_facts::path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Usual,
    Any,
    Other,
}

/// The platform that a file's folders or its name say it is for.
pub fn of_path(file: &str) -> Platform {
    if path::stem(file).split(['_', '-']).any(is_other_system) {
        return Platform::Other;
    }
    let suffix = path::stem(file)
        .rsplit_once(['_', '-'])
        .map(|(_, suffix)| suffix);
    let mut platform = Platform::Any;
    let mut previous = "";
    for word in path::parent(file).split('/').chain(suffix) {
        match word {
            "x86" | "x86_64" | "amd64" | "x64" => platform = Platform::Usual,
            _ if is_other_platform(word) => return Platform::Other,
            _ if previous == "arch" && !matches!(word, "common" | "generic" | "include") => {
                return Platform::Other;
            }
            _ => {}
        }
        previous = word;
    }
    platform
}

/// The names that mean nothing but a system, wherever they stand.
fn is_other_system(word: &str) -> bool {
    matches!(
        word,
        "win32"
            | "win64"
            | "msvc"
            | "mingw"
            | "cygwin"
            | "msdos"
            | "os2"
            | "darwin"
            | "macos"
            | "osx"
    ) || matches!(
        word,
        "freebsd" | "netbsd" | "openbsd" | "solaris" | "sunos" | "aix" | "hpux" | "os390" | "os400"
    ) || matches!(
        word,
        "haiku" | "fuchsia" | "hurd" | "qnx" | "vxworks" | "plan9" | "emscripten"
    )
}

fn is_other_platform(word: &str) -> bool {
    is_other_system(word)
        || matches!(
            word,
            "win" | "windows" | "mac" | "ios" | "vms" | "wasm" | "kqueue" | "evport" | "iocp"
        )
        || matches!(
            word,
            "arm"
                | "arm64"
                | "aarch64"
                | "neon"
                | "mips"
                | "ppc"
                | "powerpc"
                | "riscv"
                | "s390"
                | "sparc"
        )
}

/// Whether a macro that is tested for its value, and so is always defined, is a switch that is on
/// by default.
pub fn is_switched_on(name: &str) -> bool {
    name.split('_').any(|word| word == "USE")
        && !name.to_ascii_lowercase().split('_').any(is_other_platform)
}

/// Whether a macro that the file itself does not define is taken to be defined.
pub fn is_predefined(name: &str) -> bool {
    const FEATURES: [&str; 4] = ["HAVE_", "HAS_", "CONFIG_", "__cpp_"];
    const SYSTEM_CONSTANTS: [&str; 12] = [
        "_POSIX_", "_SC_", "PTHREAD_", "CLOCK_", "O_", "F_", "SO_", "SOCK_", "AF_", "MSG_", "MAP_",
        "TCP_",
    ];
    if name.to_ascii_lowercase().split('_').any(is_other_platform) {
        return false;
    }
    matches!(
        name.trim_matches('_'),
        "linux"
            | "unix"
            | "gnu_linux"
            | "GNUC"
            | "GLIBC"
            | "ELF"
            | "STDC"
            | "STDC_VERSION"
            | "GNU_SOURCE"
            | "KERNEL"
            | "x86_64"
            | "amd64"
            | "LP64"
            | "SSE2"
            | "LITTLE_ENDIAN"
            | "has_include"
            | "has_attribute"
            | "has_builtin"
    ) || FEATURES.iter().any(|feature| {
        name.match_indices(feature)
            .any(|(at, _)| at == 0 || name[..at].ends_with('_'))
    }) || SYSTEM_CONSTANTS
        .iter()
        .any(|prefix| name.starts_with(prefix))
        || ["INT_MAX", "LONG_MAX", "INT64_MAX", "SIZE_MAX"]
            .iter()
            .any(|limit| name.ends_with(limit))
        || name.ends_with("POSIX")
        || name.ends_with("LINUX")
}
