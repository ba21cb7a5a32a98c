//! `setup.cfg`, `pytest.ini`, `tox.ini` and `mypy.ini`, in the format of Python's `configparser`.

use super::{Distribution, normalised};

pub fn read(text: &str, distribution: &mut Distribution) {
    let mut section = "";
    let mut key = "";
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        // An indented line goes on with the value above it.
        if line.starts_with(char::is_whitespace) && !key.is_empty() {
            read_value(section, key, content, distribution);
        } else if let Some(header) = content.strip_prefix('[') {
            section = header.trim_end_matches(']');
            key = "";
        } else if let Some((name, value)) = content.split_once(['=', ':']) {
            key = name.trim_end();
            if !value.trim().is_empty() {
                read_value(section, key, value.trim(), distribution);
            }
        }
    }
}

/// `value` is one line of the key's value.
fn read_value(section: &str, key: &str, value: &str, distribution: &mut Distribution) {
    match (section, key) {
        ("metadata", "name") => distribution.name = Some(normalised(value)),
        ("options", "install_requires") => distribution.add_requirement(value),
        ("options", "package_dir") => {
            for (package, folder) in value.split(',').filter_map(|entry| entry.split_once('=')) {
                distribution.add_package_folder(package.trim(), folder.trim());
            }
        }
        ("options.packages.find", "where")
        | ("pytest" | "tool:pytest", "pythonpath")
        | ("mypy", "mypy_path") => {
            let roots = value.split([' ', ',', ':']).filter(|root| !root.is_empty());
            roots.for_each(|root| distribution.add_root(root));
        }
        _ => {}
    }
}
