//! The daemon. `server` speaks gRPC and owns the process, `web` serves the page, and `engine` turns
//! a request into work on a project.

mod engine;
mod server;
mod web;

pub use server::serve;
