//! What the views of a Rails application see: its helpers, and their controller's variables.

use fgd_facts::{Layout, Name, SourceFile, path};
use rustc_hash::FxHashMap;

use crate::requires::open_types;

/// The namespace in a controller that holds the methods which `helper_method` names.
pub const HELPER_METHODS: &str = "<helpers>";

#[derive(Default)]
pub struct Views {
    /// By the path of each `app` folder, the spaces whose methods all of its views can call.
    helpers: FxHashMap<String, Vec<Name>>,
    /// By their folder of views, the spaces of controllers and mailers.
    owners: FxHashMap<String, Name>,
}

impl Views {
    pub fn new(layout: &Layout<'_>) -> Views {
        let mut views = Views::default();
        for &file in layout.files {
            views.add(file);
        }
        views
    }

    fn add(&mut self, file: SourceFile<'_>) -> Option<()> {
        let (app, folder, below) = split_at_app(file.path)?;
        let (space, _) = open_types(file).find(|&(_, is_wrapper)| !is_wrapper)?;
        let is_shared = below == "application_controller.rb" || below.starts_with("concerns/");
        let helpers = self.helpers.entry(app.to_owned()).or_default();
        match folder {
            "helpers" if below.ends_with("_helper.rb") => helpers.push(space),
            // These come before the modules in `app/helpers`, as the files do.
            "controllers" if is_shared => helpers.push(space.child(Name::of(HELPER_METHODS))),
            "controllers" | "mailers" => {
                let name = below.strip_suffix("_controller.rb");
                let name = name.or(below.strip_suffix(".rb"))?;
                self.owners.insert(format!("{app}/views/{name}"), space);
            }
            _ => {}
        }
        Some(())
    }

    /// The spaces in which a bare name in `file` is looked for. There are none unless it is a view.
    pub fn helpers_of(&self, file: &str) -> Vec<Name> {
        let Some((app, "views", _)) = split_at_app(file) else {
            return Vec::new();
        };
        let owner = self.owners.get(path::parent(file));
        let own = owner.map(|owner| owner.child(Name::of(HELPER_METHODS)));
        let shared = self.helpers.get(app).into_iter().flatten().copied();
        own.into_iter().chain(shared).collect()
    }

    /// The controller or mailer that renders `view`. Any of them may render a partial.
    pub fn owner_of(&self, view: &str) -> Option<Name> {
        if path::file_name(view).starts_with('_') {
            return None;
        }
        self.owners.get(path::parent(view)).copied()
    }
}

/// `shop/app/views/orders/show.erb` as `shop/app`, `views` and `orders/show.erb`.
fn split_at_app(file: &str) -> Option<(&str, &str, &str)> {
    let folders = path::ancestors(file).filter(|folder| path::file_name(folder) == "app");
    let mut splits = folders.filter_map(|app| {
        let (folder, below) = file[app.len() + 1..].split_once('/')?;
        Some((app, folder, below))
    });
    splits.find(|split| matches!(split.1, "views" | "helpers" | "controllers" | "mailers"))
}
