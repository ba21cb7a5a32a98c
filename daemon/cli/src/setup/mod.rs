//! `fgd setup`: adds fgd's one entry to the configuration of MCP clients, or removes it.

mod clients;
mod document;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use fgd_client::sibling_program;
use fgd_proto::catalogue::Profile;
use serde_json::Value;

pub use self::clients::Client;
use self::document::Document;
use super::output::{BAD, HEADING, notice, say};
use super::session::{Refusal, Session};
use super::user_folders;

#[derive(Args)]
pub struct Options {
    /// [default: those that are installed]
    clients: Vec<Client>,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take fgd's entry out
    #[arg(long)]
    remove: bool,
    /// Only print a section for AGENTS.md or CLAUDE.md that tells an agent when to use which tool
    #[arg(long, conflicts_with_all = ["clients", "dry_run", "remove"])]
    agents_md: bool,
}

/// One client's configuration as it is on disk.
pub struct Configuration {
    client: Client,
    pub file: PathBuf,
    document: Document,
    entry: Vec<&'static str>,
}

pub fn run(options: Options, session: &Session) -> anyhow::Result<()> {
    if options.agents_md {
        return say!(
            "## Code navigation\n\n{}",
            Profile::from_variables(&session.variables()?).instructions()
        );
    }
    let clients = if options.clients.is_empty() {
        installed_clients()?
    } else {
        options.clients.clone()
    };
    if clients.is_empty() {
        let text = "no MCP client was found. Name one, as in `fgd setup cursor`; `fgd setup \
             --help` lists them.";
        return Err(Refusal {
            text: text.into(),
            code: 1,
        }
        .into());
    }
    let (mut changed, mut failures) = (false, 0);
    for client in clients {
        match set_up(client, &options, session.home.custom.as_deref()) {
            Ok(did) => changed |= did,
            Err(error) => {
                failures += 1;
                notice(format_args!("{BAD}{}{BAD:#}: {error:#}", client.title()));
            }
        }
    }
    if changed {
        say!(
            "Restart the clients that are running. Each file that was there has a copy beside \
             it, *.fgd-backup."
        )?;
    }
    ensure!(
        failures == 0,
        "correct what is reported above, which was left as it is, and run `fgd setup` again."
    );
    Ok(())
}

pub fn installed_clients() -> anyhow::Result<Vec<Client>> {
    let user = user_folders()?;
    Ok(Client::value_variants()
        .iter()
        .copied()
        .filter(|client| client.locate(&user).installed)
        .collect())
}

/// Whether the file was changed.
fn set_up(client: Client, options: &Options, home: Option<&Path>) -> anyhow::Result<bool> {
    let mut configuration = Configuration::read(client)?;
    let (before, present) = (configuration.document.text(), configuration.has_entry());
    let edited = if options.remove {
        configuration.remove()
    } else {
        configuration.add(home)
    };
    let Configuration { file, document, .. } = &configuration;
    edited.with_context(|| format!("cannot edit {}", file.display()))?;
    let after = document.text();
    let writes = after != before && !options.dry_run;
    if writes {
        replace_file(file, &after).with_context(|| format!("cannot write {}", file.display()))?;
    }
    let outcome = match (after != before, options.remove, present) {
        (false, _, true) => ["already set up in"; 2],
        (false, _, false) => ["no entry in"; 2],
        (true, true, _) => ["removed from", "would remove from"],
        (true, false, true) => ["updated in", "would update in"],
        (true, false, false) => ["added to", "would add to"],
    }[usize::from(options.dry_run)];
    say!(
        "{HEADING}{}{HEADING:#}: {outcome} {}",
        client.title(),
        file.display()
    )?;
    if options.dry_run && !present && !options.remove {
        say!(
            "  {} = {}",
            configuration.entry.join("."),
            Document::parse(file, &after)?.get(&configuration.entry)
        )?;
    }
    Ok(writes)
}

impl Configuration {
    pub fn read(client: Client) -> anyhow::Result<Configuration> {
        let file = client.locate(&user_folders()?).file;
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {}", file.display()))?,
        };
        let document = Document::parse(&file, &text)
            .with_context(|| format!("{} does not parse", file.display()))?;
        Ok(Configuration {
            client,
            file,
            entry: client.entry_path(&document.value),
            document,
        })
    }

    pub fn has_entry(&self) -> bool {
        !self.document.get(&self.entry).is_null()
    }

    /// The program that fgd's entry runs.
    pub fn program(&self) -> Option<&str> {
        let command = &self.document.get(&self.entry)["command"];
        command.as_str().or(command[0].as_str())
    }

    /// An entry that is there keeps the user's own arguments and variables.
    fn add(&mut self, home: Option<&Path>) -> anyhow::Result<()> {
        let program = sibling_program("fgd-mcp");
        let Some(program) = program.to_str().filter(|_| program.is_absolute()) else {
            bail!("fgd-mcp is not beside fgd. Install both programs in one folder");
        };
        let fresh = self.client.new_entry(program);
        if !self.has_entry() {
            self.document.put(&self.entry, Some(&fresh))?;
        } else if self.program() != Some(program) {
            ensure!(
                self.program().is_some(),
                "its `fgd` entry runs no program. Remove that entry first"
            );
            let command = match &self.document.get(&self.entry)["command"] {
                Value::Array(words) => iter::once(program.into())
                    .chain(words.iter().skip(1).cloned())
                    .collect(),
                _ => fresh["command"].clone(),
            };
            self.document.put(
                &[self.entry.as_slice(), &["command"]].concat(),
                Some(&command),
            )?;
        }
        let variable = [
            self.entry.as_slice(),
            &[self.client.environment_key(), "FGD_HOME"],
        ]
        .concat();
        match home.map(|home| Value::from(home.to_string_lossy())) {
            Some(home) if *self.document.get(&variable) != home => {
                self.document.put(&variable, Some(&home))
            }
            _ => Ok(()),
        }
    }

    fn remove(&mut self) -> anyhow::Result<()> {
        if self.has_entry() {
            self.document.put(&self.entry, None)
        } else {
            Ok(())
        }
    }
}

/// Swaps in new content in one step, through a symbolic link if the file is one, and keeps a copy
/// of the old.
fn replace_file(file: &Path, text: &str) -> anyhow::Result<()> {
    let target = if file.is_symlink() {
        fs::canonicalize(file)?
    } else {
        file.to_owned()
    };
    let folder = target.parent().context("it is no file")?;
    fs::create_dir_all(folder)?;
    let mut replacement = tempfile::NamedTempFile::new_in(folder)?;
    replacement.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&target) {
        ensure!(!old.permissions().readonly(), "it is read-only");
        replacement.as_file().set_permissions(old.permissions())?;
        fs::copy(&target, file.with_added_extension("fgd-backup"))?;
    }
    replacement.as_file().sync_all()?;
    replacement.persist(&target)?;
    Ok(())
}
