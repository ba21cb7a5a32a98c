//! The commands that are not tools.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use fgd_client::Mode;

const EXIT_CODES: &str = "Exit codes: 0 success, 1 not found, 2 bad arguments, 3 failure.";

/// Code navigation for coding agents and people: callers, impact and search, from an index that is
/// always fresh
#[derive(Parser)]
#[command(name = "fgd", version, after_help = EXIT_CODES, arg_required_else_help = true)]
pub struct Arguments {
    /// The project [default: FASTGRAPH_ROOT, else the repository around the working directory]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub root: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run any tool with JSON arguments, and print what an MCP client would get
    Call {
        tool: String,
        /// A JSON object, or - to read one from standard input
        #[arg(default_value = "{}")]
        arguments: String,
    },
    /// List, export, import or adopt the project's notes
    #[command(subcommand)]
    Notes(super::notes::Notes),
    /// List or delete the project's checkpoints
    #[command(subcommand)]
    Checkpoints(Checkpoints),
    /// Write the project's graph to standard output
    Export {
        #[arg(long, value_parser = PossibleValuesParser::new(["calls", "dot", "mermaid", "code-review-graph"]))]
        format: String,
        /// For dot and mermaid: draw the calls around this symbol [default: the folder
        /// dependencies]
        #[arg(long)]
        symbol: Option<String>,
        /// How many calls away from the symbol to draw
        #[arg(long, default_value_t = 1, requires = "symbol")]
        depth: u32,
    },
    /// Register a project and wait until its index is complete
    Index { dir: Option<PathBuf> },
    /// Show the daemon and its projects, or one project in detail
    Status { dir: Option<PathBuf> },
    /// Unregister a project and let go of its folder; its notes stay
    Remove { dir: Option<PathBuf> },
    /// Drop projects whose folder is gone, and cached data that no project uses
    Gc,
    /// Add fgd to the MCP clients on this machine
    Setup(super::setup::Options),
    /// Start the daemon at login
    #[command(subcommand)]
    Service(Service),
    /// Check the installation, and say how to cure what is wrong
    Doctor,
    /// Open the page, and serve MCP over HTTP, on loopback
    Ui {
        dir: Option<PathBuf>,
        /// 0 is the configured port, or any free one
        #[arg(long, default_value_t = 0)]
        port: u16,
        /// Print the addresses and start no browser
        #[arg(long)]
        no_open: bool,
    },
    /// Print the end of the daemon's log
    Logs {
        /// How many lines
        #[arg(short = 'n', long, default_value_t = 50)]
        lines: usize,
        /// Keep printing new lines
        #[arg(short, long)]
        follow: bool,
    },
    /// Run the daemon in the foreground
    Serve(Serve),
    /// Serve MCP on standard input and output; the same as fgd-mcp
    Mcp,
    /// Answer a client's hook, whose event is on standard input; `fgd setup --hooks` adds it
    Hook {
        /// FGD_HOME, for a client that passes on no variables
        #[arg(long, hide = true)]
        home: Option<PathBuf>,
    },
    /// Stop the daemon, and return once it has gone
    Stop,
    /// Print a shell's completion script
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Serve {
    /// Take over from a daemon that is running; for service managers
    #[arg(long, group = "mode")]
    service: bool,
    #[arg(long, hide = true, group = "mode")]
    on_demand: bool,
    #[arg(long, hide = true, group = "mode")]
    private: bool,
    /// FGD_HOME, for a Windows logon entry, which can set no variables
    #[arg(long, hide = true, requires = "service")]
    pub home: Option<PathBuf>,
}

impl Serve {
    pub fn mode(&self) -> Mode {
        match self {
            Serve { service: true, .. } => Mode::Service,
            Serve {
                on_demand: true, ..
            } => Mode::OnDemand,
            Serve { private: true, .. } => Mode::Private,
            _ => Mode::Foreground,
        }
    }
}

#[derive(Subcommand)]
pub enum Checkpoints {
    /// Print the checkpoints
    List,
    /// Delete the checkpoints with this label
    Delete { label: String },
}

#[derive(Subcommand)]
pub enum Service {
    /// Start the daemon now and at each login
    Install,
    /// Stop starting it at login; notes and indexes stay
    Uninstall,
    /// Say whether it is installed and running
    Status,
}
