//! Crates that fgd knows without reading them.

use super::check;

#[test]
fn an_extractor_gives_the_type_inside_it() {
    check(
        r#"
//- Cargo.toml
[package]
name = "notes"
[dependencies]
actix-web = "4"
axum = "0.8"
other = "1"
//- src/lib.rs
use actix_web::web;
use axum::extract::{Path, State};
use axum::{Json, Router};
use std::sync::Arc;
struct Note;
impl Note { fn check(&self) {} }
struct Health;
impl Health { fn check(&self) {} }
fn export(State(note): State<Arc<Note>>, Path((health, _)): Path<(Health, u32)>) {
    note.check();                  // -> Note::check
    health.check();                // -> Health::check
}
fn create(body: Json<Note>, data: web::Data<Health>, foreign: other::Data<Note>) {
    body.check();                  // -> Note::check
    data.check();                  // -> Health::check
    data.get_ref().check();        // -> external; Health::check
    foreign.check();               // -> likely external
    Router::new();                 // -> external
}
"#,
    );
}

#[test]
fn the_attributes_of_clap_hold_expressions() {
    check(
        r#"
//- src/lib.rs
#[derive(clap::Parser)]
struct Options {
    #[arg(long, value_parser = size)]            // ~> size
    size: u64,
    #[arg(value_parser = paper::size)]           // ~> paper::size
    paper: String,
    #[arg(default_value_t = usual_port())]       // -> usual_port
    port: u16,
}
fn size() {}
fn usual_port() {}
mod paper { pub fn size() {} }
"#,
    );
}
