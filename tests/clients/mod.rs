//! What an MCP client sees, and setting clients up.

mod profiles;
mod protocol;
mod reference;
mod roots;
mod setup;
mod shell;
