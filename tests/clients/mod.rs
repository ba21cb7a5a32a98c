//! What an MCP client sees, and setting clients up.

mod hooks;
mod profiles;
mod protocol;
mod reference;
mod roots;
mod setup;
mod shell;
#[cfg(target_os = "linux")]
mod terminal;
