//! What the blocks around a line of `routes.rb` add to its routes.

use crate::join::join_with_slash;

/// A path, and the name that its helpers are made from.
#[derive(Clone, Default)]
pub struct Prefix {
    pub path: String,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum On {
    Collection,
    Member,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// With the resources around it.
    pub nested: Prefix,
    /// Without them, which is where the members of a shallow resource go.
    pub shallow: Prefix,
    pub is_shallow: bool,
    /// `admin/`
    pub module: String,
    pub controller: String,
    pub action: Option<String>,
    /// These two are of the innermost resource.
    pub collection: Prefix,
    pub member: Prefix,
    /// Within `member do` and `collection do`, a route's own name comes first.
    pub is_on_resource: bool,
}

impl Prefix {
    pub fn with(&self, path: &str, name: &str) -> Prefix {
        Prefix {
            path: join_with_slash(&self.path, path),
            name: join_names(&self.name, name),
        }
    }
}

impl Scope {
    pub fn on(&self, on: On) -> Scope {
        let nested = match on {
            On::Collection => self.collection.clone(),
            On::Member => self.member.clone(),
        };
        Scope {
            nested,
            is_on_resource: true,
            ..self.clone()
        }
    }

    pub fn enter(&mut self, path: &str, name: &str) {
        self.nested = self.nested.with(path, name);
        self.shallow = self.shallow.with(path, name);
    }

    /// The whole name of a route that calls itself `own`.
    pub fn route_name(&self, own: &str) -> String {
        if self.is_on_resource {
            join_names(own, &self.nested.name)
        } else {
            join_names(&self.nested.name, own)
        }
    }
}

fn join_names(first: &str, second: &str) -> String {
    format!("{first}_{second}").trim_matches('_').to_owned()
}
