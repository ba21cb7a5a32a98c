//! Build constraints, judged for 64-bit Linux with no custom tags. They only decide which of two
//! definitions of one name is preferred.

const SYSTEMS: [&str; 17] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "js",
    "linux",
    "nacl",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
];
const ARCHITECTURES: [&str; 14] = [
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64",
    "ppc64le", "riscv64", "s390x", "wasm",
];

fn is_set(tag: &str) -> bool {
    matches!(tag, "linux" | "unix" | "amd64" | "gc" | "cgo") || tag.starts_with("go1.")
}

/// Whether a name such as `file_windows_test` is for another platform.
pub fn name_excludes(stem: &str) -> bool {
    let suffixes = stem
        .strip_suffix("_test")
        .unwrap_or(stem)
        .split_once('_')
        .map_or("", |(_, suffixes)| suffixes);
    let platforms = suffixes
        .rsplit('_')
        .take(2)
        .take_while(|tag| SYSTEMS.contains(tag) || ARCHITECTURES.contains(tag));
    platforms.into_iter().any(|tag| !is_set(tag))
}

/// Whether the comments above the package clause rule the file out.
pub fn header_excludes(header: &str) -> bool {
    if let Some(expression) = header
        .lines()
        .find_map(|line| line.strip_prefix("//go:build "))
    {
        return !holds(expression);
    }
    let option_holds = |option: &str| option.split(',').all(holds);
    header
        .lines()
        .filter_map(|line| line.strip_prefix("// +build "))
        .any(|line| !line.split_whitespace().any(option_holds))
}

fn holds(expression: &str) -> bool {
    fgd_common::conditions::holds(expression, is_set)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_are_judged_for_linux() {
        assert!(!header_excludes(
            "//go:build !windows && (darwin || amd64)\n"
        ));
        assert!(header_excludes("//go:build !(linux || darwin)\n"));
        assert!(header_excludes("// +build darwin linux,!cgo\n"));
        assert!(name_excludes("open_linux_arm64_test"));
        assert!(!name_excludes("windows") && !name_excludes("js_bundle"));
    }
}
