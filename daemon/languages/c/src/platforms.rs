//! Which code is for the usual build: 64-bit x86 Linux, with the optional features on.
//!
//! The rest is indexed too. It only loses to a twin in the usual build.

use fgd_facts::path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Usual,
    Any,
    Other,
}

/// The platform that a file's folders or the end of its name say it is for.
pub fn of_path(file: &str) -> Platform {
    let suffix = path::stem(file).rsplit_once(['_', '-']).map(|(_, suffix)| suffix);
    let (mut platform, mut previous) = (Platform::Any, "");
    for word in path::parent(file).split('/').chain(suffix) {
        match word {
            "x86" | "x86_64" | "amd64" | "x64" => platform = Platform::Usual,
            _ if is_other_platform(word) => return Platform::Other,
            _ if previous == "arch" && !matches!(word, "common" | "generic" | "include") => return Platform::Other,
            _ => {}
        }
        previous = word;
    }
    platform
}

fn is_other_platform(word: &str) -> bool {
    matches!(
        word,
        "win"
            | "win32"
            | "win64"
            | "windows"
            | "msvc"
            | "mingw"
            | "darwin"
            | "mac"
            | "macos"
            | "osx"
            | "ios"
            | "freebsd"
            | "netbsd"
            | "openbsd"
            | "solaris"
            | "sunos"
            | "aix"
            | "haiku"
            | "fuchsia"
            | "vms"
            | "os2"
            | "wasm"
            | "arm"
            | "arm64"
            | "aarch64"
            | "mips"
            | "ppc"
            | "powerpc"
            | "riscv"
            | "s390"
            | "sparc"
            | "kqueue"
            | "evport"
            | "iocp"
            | "neon"
    )
}

/// Whether a macro that the file itself does not define is taken to be defined.
pub fn is_predefined(name: &str) -> bool {
    const FEATURES: [&str; 4] = ["HAVE_", "HAS_", "CONFIG_", "__cpp_"];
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
    ) || FEATURES.iter().any(|feature| name.match_indices(feature).any(|(at, _)| at == 0 || name[..at].ends_with('_')))
        || name.ends_with("POSIX")
        || name.ends_with("LINUX")
}
