//! Routes and prefixes that come from where a file lies.

use fgd_facts::{DeclId, Name, path};
use fgd_graph::wiring::{FrameworkId, Mount, PathJoin, Place, RouteDeclaration};

use super::Wirer;
use crate::join::METHODS;
use crate::rules::FileRoutes;

impl<'g> Wirer<'_, '_, 'g> {
    pub(super) fn add_file_routes(&mut self) {
        for (routes, framework) in &self.rules.file_routes {
            self.add_routes_of_file(routes, *framework);
        }
    }

    /// Laravel serves `routes/api.php` under `/api`.
    pub(super) fn add_file_prefix(&mut self) {
        let own = self.inspector.path(self.file);
        for (end, prefix) in &self.rules.file_prefixes {
            if own.ends_with(end) {
                let module = self.identity_here(DeclId::MODULE);
                self.wiring.mounts.push(Mount {
                    prefix: prefix.clone(),
                    is_fallback: true,
                    ..Mount::plain(Place::at(Name::EMPTY), module)
                });
            }
        }
    }

    fn add_routes_of_file(&mut self, routes: &FileRoutes, framework: FrameworkId) -> Option<()> {
        let own = self.inspector.path(self.file);
        let stem = path::stem(own);
        if stem.starts_with('_') || routes.stem.as_ref().is_some_and(|wanted| wanted != stem) {
            return None;
        }
        let mut folders = routes.folders.iter();
        let below = folders.find_map(|folder| self.path_below(folder, routes))?;
        let folders = path::parent(below).split('/');
        let is_skipped = |folder: &str| {
            routes
                .skipped_folders
                .iter()
                .any(|it| folder.starts_with(it))
        };
        if folders.clone().any(is_skipped) {
            return None;
        }
        // `(marketing)` groups files and `@modal` names a slot. Neither is part of the URL.
        let mut segments: Vec<_> = folders.filter(|it| !it.starts_with(['(', '@'])).collect();
        // `items.post.ts`
        let file_name = path::file_name(own).rsplit_once('.')?.0;
        let (name, verb) = file_name.rsplit_once('.').unwrap_or_default();
        let method = METHODS.into_iter().find(|it| it.eq_ignore_ascii_case(verb));
        let name = if method.is_some() { name } else { file_name };
        if routes.stem.is_none() && name != "index" {
            segments.push(name);
        }

        let named = METHODS.map(|method| (method, vec![method.to_owned()]));
        let default_methods = method.map(|method| vec![method.to_owned()]);
        let default = routes.default_export.clone();
        let default = default.map(|methods| ("default", default_methods.unwrap_or(methods)));
        let others = routes.exports.iter();
        let others = others.map(|(export, methods)| (export.as_str(), methods.clone()));
        for (export, methods) in named.into_iter().chain(default).chain(others) {
            let Some(handler) = self.inspector.export(self.file, export) else {
                continue;
            };
            // `export default defineEventHandler(…)` declares no symbol, so its file stands for it.
            let module = handler.sibling(DeclId::MODULE);
            let symbol = self.inspector.symbol(handler);
            self.wiring.routes.push(RouteDeclaration {
                framework,
                place: Place {
                    prefix: routes.prefix.clone(),
                    ..Place::default()
                },
                path: segments.join("/"),
                join: PathJoin::Slash,
                methods,
                name: String::new(),
                handler: symbol.or_else(|| self.inspector.symbol(module))?,
            });
        }
        Some(())
    }

    /// The file's path from `folder`, if that lies beside a manifest that lists the framework.
    fn path_below(&mut self, folder: &str, routes: &FileRoutes) -> Option<&'g str> {
        let own = self.inspector.path(self.file);
        own.match_indices(folder).find_map(|(start, _)| {
            let application = &own[..start];
            let below = own[start + folder.len()..].strip_prefix('/')?;
            let manifest = format!("{application}{}", routes.manifest);
            let manifest = self.inspector.build_file(&manifest)?;
            let lists_package = manifest.contains(&format!("\"{}\"", routes.package));
            lists_package.then_some(below)
        })
    }
}
