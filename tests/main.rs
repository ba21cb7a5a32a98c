//! End-to-end tests. Each drives the real binaries, with an `FGD_HOME` of its own.

mod clients;
mod daemon;
mod history;
mod navigation;
mod page;
mod projects;
mod registry;
mod search;
mod support;
