//! ASP.NET finds its controllers, pages and views by their names, attributes and folders.

mod controllers;
mod conventions;
mod groups;
mod pages;
mod views;

use fgd_graph::wiring::FrameworkId;

use crate::wire::Wirer;

pub fn wire_controllers(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    controllers::add_routes(wirer, framework);
    conventions::add_patterns(wirer);
    groups::mount_extensions(wirer);
}

pub fn wire_razor(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    pages::wire(wirer, framework);
    views::link_views(wirer, framework);
}
