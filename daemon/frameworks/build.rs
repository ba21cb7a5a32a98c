//! Lists the rule files, so that adding a framework takes no edit to any code.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut list = String::new();
    for ecosystem in sorted_entries(Path::new("rules"))? {
        for file in sorted_entries(&ecosystem)? {
            if file.extension().is_none_or(|ending| ending != "toml") {
                continue;
            }
            let path = file.canonicalize()?;
            writeln!(
                list,
                "RuleFile {{ ecosystem: {:?}, name: {:?}, text: include_str!({path:?}) }},",
                ecosystem.file_name().unwrap_or_default(),
                file.file_stem().unwrap_or_default(),
            )?;
        }
    }
    let output = PathBuf::from(env::var("OUT_DIR")?).join("rule_files.rs");
    Ok(fs::write(output, format!("&[{list}]"))?)
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
