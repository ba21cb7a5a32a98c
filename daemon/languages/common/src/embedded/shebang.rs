//! The `#!` line of a script.

use fgd_facts::path;

/// Whether the `#!` line of `text` runs one of `programs`, in any version, directly or through
/// `env` and its like.
pub fn is_script_for(text: &str, programs: &[&str]) -> bool {
    let Some(command) = text.trim_start_matches('\u{feff}').strip_prefix("#!") else {
        return false;
    };
    let words = command.lines().next().unwrap_or("").split_whitespace();
    words.map(path::file_name).any(|program| {
        let unversioned =
            program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        programs.contains(&unversioned)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_behind_env_options_and_versions() {
        let is_python = |text| is_script_for(text, &["python"]);
        assert!(is_python("#!/usr/bin/python3.12 -u\r\n"));
        assert!(is_python("\u{feff}#! /usr/bin/env -S poetry run python"));
        assert!(!is_python("#!/bin/sh\nexec python \"$@\""));
        assert!(!is_python("#!/opt/python/bin/bash"));
        assert!(!is_python("python"));
    }
}
