//! `fgd setup`: adds fgd to the user-wide files of MCP clients, or takes it out again.

mod clients;
mod document;
mod file;
mod hooks;
mod instructions;
mod server;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use fgd_client::{Home, UserFolders};
use fgd_proto::catalogue::Profile;

pub use self::clients::Client;
use self::file::UserFile;
pub use self::server::configured_program;
use crate::installation::{self, Installation};
use crate::output::{BAD, HEADING, notice, print, say};
use crate::service;
use crate::session::{Refusal, Session};

const HOOKS_OFFER: &str =
    "Add hooks that tell the agent what an edit broke, and what fgd knows of a name it greps for?";
const INSTRUCTIONS_OFFER: &str =
    "Add a few lines that name fgd's commands to your own instruction file?";

#[derive(Args)]
pub struct Options {
    /// [default: those that are installed]
    clients: Vec<Client>,
    /// Also add hooks: after an edit, what it broke; after a grep for a symbol, what fgd knows
    #[arg(long)]
    hooks: bool,
    /// Also add a few lines that name fgd's commands to your own instruction file
    #[arg(long)]
    instructions: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out all that setup added, or with --hooks or --instructions only that
    #[arg(long)]
    remove: bool,
    /// Only print a section for AGENTS.md or CLAUDE.md that tells an agent when to use which tool
    #[arg(long, conflicts_with_all = ["clients", "hooks", "instructions", "dry_run", "remove"])]
    agents_md: bool,
}

/// One of the things that setup can add to a client.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Server,
    Hooks,
    Instructions,
}

/// What the added parts run.
struct Target {
    installation: Installation,
    /// `FGD_HOME`, if it is set.
    home: Option<PathBuf>,
}

struct Setup {
    options: Options,
    user: UserFolders,
    target: Target,
}

pub fn run(options: Options, session: &Session) -> anyhow::Result<()> {
    if options.agents_md {
        return say!(
            "## Code navigation\n\n{}",
            Profile::from_variables(&session.variables()?).instructions()
        );
    }
    let setup = Setup {
        options,
        user: UserFolders::from_environment()?,
        target: Target {
            installation: Installation::locate(&session.home)?,
            home: session.home.custom.clone(),
        },
    };
    let clients = setup.clients()?;
    let parts = setup.parts(&clients)?;
    let Options {
        remove, dry_run, ..
    } = setup.options;
    if !remove
        && !dry_run
        && let Some(folder) = setup.target.installation.complete()?
    {
        say!(
            "Copied the programs to {}, because this package's folder will not last.",
            folder.display()
        )?;
    }
    let outcome = setup.apply_all(&clients, &parts);
    if remove && !dry_run {
        setup.remove_unused_copy(&session.home)?;
    }
    outcome
}

pub fn installed_clients(user: &UserFolders) -> Vec<Client> {
    let all = Client::value_variants().iter().copied();
    all.filter(|client| client.is_installed(user)).collect()
}

impl Setup {
    fn clients(&self) -> anyhow::Result<Vec<Client>> {
        if !self.options.clients.is_empty() {
            return Ok(self.options.clients.clone());
        }
        let installed = installed_clients(&self.user);
        let text = "no MCP client was found. Name one, as in `fgd setup cursor`; `fgd setup \
             --help` lists them.";
        ensure!(
            !installed.is_empty(),
            Refusal {
                text: text.into(),
                code: 1,
            }
        );
        Ok(installed)
    }

    /// What to add or take out. An extra is added on a flag or a yes, and then kept up to date.
    fn parts(&self, clients: &[Client]) -> anyhow::Result<Vec<Part>> {
        let options = &self.options;
        let extras = [
            (Part::Hooks, options.hooks, HOOKS_OFFER),
            (Part::Instructions, options.instructions, INSTRUCTIONS_OFFER),
        ];
        let has_flags = options.hooks || options.instructions;
        if options.remove && !has_flags {
            return Ok(Part::ALL.into());
        }
        let may_ask = !has_flags
            && !options.dry_run
            && io::stdin().is_terminal()
            && io::stdout().is_terminal();
        let mut parts = Vec::from_iter((!options.remove).then_some(Part::Server));
        for (part, is_flagged, offer) in extras {
            let lacks_it = |&client: &Client| {
                client.file(part, &self.user).is_some() && !self.has(client, part)
            };
            if is_flagged || (may_ask && clients.iter().any(lacks_it) && confirm(offer)?) {
                parts.push(part);
            }
        }
        Ok(parts)
    }

    fn apply_all(&self, clients: &[Client], parts: &[Part]) -> anyhow::Result<()> {
        let mut changed = false;
        let mut failed = false;
        for &client in clients {
            for part in Part::ALL {
                if !parts.contains(&part) && (self.options.remove || !self.has(client, part)) {
                    continue;
                }
                match self.apply(client, part) {
                    Ok(did_change) => changed |= did_change,
                    Err(error) => {
                        failed = true;
                        notice(format_args!("{BAD}{}{BAD:#}: {error:#}", client.title()));
                    }
                }
            }
        }
        if changed && self.options.remove {
            say!("Restart the clients that are running.")?;
        } else if changed {
            say!(
                "Restart the clients that are running. Each file that was there has a copy beside \
                 it, *.fgd-backup."
            )?;
        }
        ensure!(
            !failed,
            "correct what is reported above, which was left as it is, and run `fgd setup` again."
        );
        Ok(())
    }

    /// Whether a file was changed.
    fn apply(&self, client: Client, part: Part) -> anyhow::Result<bool> {
        let Options {
            remove, dry_run, ..
        } = self.options;
        let Some(path) = client.file(part, &self.user) else {
            return Ok(false);
        };
        let file = UserFile::read(path)?;
        let shown = file.path.display();
        let cannot_edit = || format!("cannot edit {shown}");
        let without = part
            .remove(client, &file, &file.text)
            .with_context(cannot_edit)?;
        let was_present = without != file.text;
        let edited = if remove {
            without
        } else {
            part.add(client, &file, &self.target)
                .with_context(cannot_edit)?
        };
        let changes = edited != file.text;
        if !dry_run {
            let strip = |text: &str| self.without_fgd(client, &file, text);
            file.save(&edited, strip)
                .with_context(|| format!("cannot write {shown}"))?;
        }
        let outcome = match (changes, was_present, remove, dry_run) {
            (false, true, ..) => "already set up in",
            (false, false, ..) if part == Part::Server => "no entry in",
            (false, false, ..) => return Ok(false),
            (true, _, true, false) => "removed from",
            (true, _, true, true) => "would remove from",
            (true, true, false, false) => "updated in",
            (true, true, false, true) => "would update in",
            (true, false, false, false) => "added to",
            (true, false, false, true) => "would add to",
        };
        let title = client.title();
        say!(
            "{HEADING}{title}{HEADING:#}{}: {outcome} {shown}",
            part.label()
        )?;
        match (part, client) {
            _ if remove || !changes => {}
            (Part::Server, _) if dry_run => {
                say!("  {}", server::describe(client, &file.path, &edited)?)?;
            }
            (Part::Hooks, Client::Codex) => {
                say!("  Codex runs a hook once you have trusted it, with /hooks.")?;
            }
            _ => {}
        }
        Ok(changes && !dry_run)
    }

    fn has(&self, client: Client, part: Part) -> bool {
        let file = client.file(part, &self.user).map(UserFile::read);
        let Some(Ok(file)) = file else { return false };
        part.remove(client, &file, &file.text)
            .is_ok_and(|without| without != file.text)
    }

    /// `text` without any of the parts that share `file`.
    fn without_fgd(&self, client: Client, file: &UserFile, text: &str) -> anyhow::Result<String> {
        Part::ALL
            .into_iter()
            .filter(|&part| client.file(part, &self.user).as_ref() == Some(&file.path))
            .try_fold(text.to_owned(), |text, part| {
                part.remove(client, file, &text)
            })
    }

    fn remove_unused_copy(&self, home: &Home) -> anyhow::Result<()> {
        let folder = installation::copy_folder(home);
        let uses_fgd = |&client: &Client| Part::ALL.iter().any(|&part| self.has(client, part));
        if !folder.exists()
            || Client::value_variants().iter().any(uses_fgd)
            || service::is_enabled()
        {
            return Ok(());
        }
        std::fs::remove_dir_all(&folder).with_context(|| {
            format!("cannot remove {}; `fgd stop` may free it", folder.display())
        })?;
        say!("Removed the copy of the programs in {}.", folder.display())
    }
}

impl Part {
    const ALL: [Part; 3] = [Part::Server, Part::Hooks, Part::Instructions];

    fn label(self) -> &'static str {
        match self {
            Part::Server => "",
            Part::Hooks => ", hooks",
            Part::Instructions => ", instructions",
        }
    }

    /// The file's text with this part in it, up to date.
    fn add(self, client: Client, file: &UserFile, target: &Target) -> anyhow::Result<String> {
        match self {
            Part::Server => server::add(client, file, target),
            Part::Hooks => hooks::add(client, file, target),
            Part::Instructions => instructions::add(&file.text, target),
        }
    }

    /// `text`, a version of `file`, without this part.
    fn remove(self, client: Client, file: &UserFile, text: &str) -> anyhow::Result<String> {
        match self {
            Part::Server => server::remove(client, file, text),
            Part::Hooks => hooks::remove(client, file, text),
            Part::Instructions => Ok(instructions::remove(text)),
        }
    }
}

fn confirm(question: &str) -> anyhow::Result<bool> {
    print(format!("{question} [y/N] ").as_bytes())?;
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn path_text(path: &Path) -> anyhow::Result<&str> {
    path.to_str()
        .with_context(|| format!("the path {path:?} is not Unicode. Choose a plainer one"))
}

/// A path as one word of a shell's command. Every shell on Windows takes forward slashes.
fn shell_word(path: &Path) -> anyhow::Result<String> {
    let mut text = path_text(path)?.to_owned();
    if cfg!(windows) {
        text = text.replace('\\', "/");
    }
    Ok(shlex::try_quote(&text)?.into_owned())
}
