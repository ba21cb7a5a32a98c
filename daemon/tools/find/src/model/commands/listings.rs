//! `tree`, `ls` and `glob`.

use std::collections::BTreeSet;

use fgd_facts::path;
use globset::GlobBuilder;

use super::{Command, Output, number};
use crate::model::tree;
use crate::model::workspace::{VIRTUAL_ROOT, relative};

pub(super) fn tree(command: Command<'_>) -> Output {
    let workspace = command.workspace;
    let folder = command.path()?;
    // Each level takes a line of output, so more levels than lines could never be shown.
    let levels = number(&command.arguments["levels"])
        .map_or(usize::MAX, |levels| levels as usize)
        .min(command.most_lines);
    Ok(tree::draw(
        &workspace.shown(&folder),
        &folder,
        &workspace.files_in(&folder)?,
        levels,
    ))
}

pub(super) fn ls(command: Command<'_>) -> Output {
    let workspace = command.workspace;
    let folder = command.path()?;
    let files = workspace.files_in(&folder)?;
    let mut out = String::new();
    let size = |path: &&str| {
        workspace
            .scope
            .context
            .snapshot()
            .file(path)
            .map_or(0, |file| file.size)
    };
    for entry in tree::entries(&folder, &files)
        .filter(|entry| command.arguments["all"] == true || !entry.name.starts_with('.'))
    {
        if command.arguments["long_format"] == true {
            out += &format!("{:>10} ", entry.files.iter().map(size).sum::<u64>());
        }
        out += &format!(
            "{}{}\n",
            entry.name,
            if entry.is_folder() { "/" } else { "" }
        );
    }
    Ok(out)
}

pub(super) fn glob(command: Command<'_>) -> Output {
    let workspace = command.workspace;
    let folder = command.path()?;
    let pattern = command.text("pattern")?;
    let glob = GlobBuilder::new(relative(pattern, VIRTUAL_ROOT))
        .literal_separator(true)
        .build();
    let matcher = glob.map_err(|error| error.to_string())?.compile_matcher();
    let wanted = command.text("type_filter").unwrap_or("all");
    let mut entries = BTreeSet::new();
    for file in workspace.files_in(&folder)? {
        entries.extend((wanted != "directory").then_some(file));
        entries.extend(
            path::ancestors(file)
                .take_while(|above| wanted != "file" && above.len() > folder.len()),
        );
    }
    let matches = entries
        .into_iter()
        .filter(|path| matcher.is_match(relative(path, &folder)));
    Ok(matches
        .take(command.most_lines + 1)
        .map(|path| workspace.shown(path) + "\n")
        .collect())
}
