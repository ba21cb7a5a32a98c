//! Stands in for the tool crates that are not part of the build yet.
#![allow(dead_code)]

use std::io::Write;
use std::path::Path;

use fgd_answer::{Context, Settings, ToolError};
use serde_json::Value;

fn absent<T>() -> Result<T, ToolError> {
    Err(ToolError::failed("This build does not have that tool."))
}

pub mod fgd_registry {
    use super::*;
    pub struct Registry;
    pub struct Caller<'a> {
        pub settings: &'a Settings,
        pub folder: Option<&'a Path>,
        pub cancelled: &'a (dyn Fn() -> bool + Sync),
    }
    impl Registry {
        pub fn new(_: &Path) -> Self {
            Self
        }
        pub fn call(&self, _: &str, _: Value, _: &Caller) -> Result<String, ToolError> {
            absent()
        }
    }
    pub fn export_graph(_: &Context, _: &mut dyn Write) -> Result<String, ToolError> {
        absent()
    }
}

pub mod fgd_history {
    use super::*;
    pub struct History;
    impl History {
        pub fn open(_: &Path) -> Self {
            Self
        }
        pub fn call(&self, _: &str, _: Value, _: &Context) -> Result<String, ToolError> {
            absent()
        }
        pub fn list_notes(&self, _: &Context) -> Result<String, ToolError> {
            absent()
        }
        pub fn export_notes(&self, _: &Context) -> Result<String, ToolError> {
            absent()
        }
        pub fn list_checkpoints(&self, _: &Context) -> Result<String, ToolError> {
            absent()
        }
        pub fn import_notes(&self, _: &str, _: &Context) -> Result<String, ToolError> {
            absent()
        }
        pub fn delete_checkpoint(&self, _: &str, _: &Context) -> Result<String, ToolError> {
            absent()
        }
    }
    pub fn notes(_: &History) -> Option<&dyn fgd_answer::NoteSource> {
        None
    }
}
