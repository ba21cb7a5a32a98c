//! A template is found by a name that its path gives it.

use fgd_facts::{Name, UseId, path};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{Consumer, FrameworkId, Provider};

use super::Wirer;
use crate::rules::TemplateFiles;

impl Wirer<'_, '_, '_> {
    /// Provides the file under each of its names, if it is a template.
    pub(super) fn add_template_names(&mut self) -> Option<()> {
        let path = self.inspector.path(self.file);
        let extension = self.facts.read_as.as_deref();
        let is_one_of = |files: &&TemplateFiles| {
            let mut endings = files.extensions.iter();
            endings.any(|ending| extension.unwrap_or(path).ends_with(ending))
        };
        let files = self.rules.template_files.iter().find(is_one_of)?;
        let symbol = self.inspector.symbol(DeclRef::module(self.file))?;
        for name in names(files, path) {
            self.wiring.providers.push(Provider {
                key: key(&files.channel, &name),
                symbol,
                is_proved: true,
            });
        }
        Some(())
    }

    /// Records that `site` renders the template that `channel` has under `name`.
    pub fn render(
        &mut self,
        site: UseId,
        channel: &str,
        name: &str,
        framework: FrameworkId,
    ) -> &mut Consumer {
        self.wiring.consumers.push_mut(Consumer {
            key: key(channel, name),
            site,
            framework,
            is_proved: true,
        })
    }
}

fn key(channel: &str, name: &str) -> Name {
    Name::of(channel).child(Name::of(name))
}

fn names(files: &TemplateFiles, file: &str) -> Vec<String> {
    let mut name = file;
    if files.without_extension {
        let extensions = path::file_name(file).trim_start_matches(|letter| letter != '.');
        name = &file[..file.len() - extensions.len()];
    }
    let is_root = |folder: &&str| {
        let mut roots = files.folders.iter();
        files.folders.is_empty() || roots.any(|root| root == path::file_name(folder))
    };
    let roots = path::ancestors(file).filter(is_root);
    let paths = roots.map(|root| name[root.len()..].trim_start_matches('/'));
    let mut names: Vec<_> = paths.map(str::to_owned).collect();
    if files.has_dotted_names {
        let nested = names.iter().filter(|name| name.contains('/'));
        let dotted: Vec<_> = nested.map(|name| name.replace('/', ".")).collect();
        names.extend(dotted);
    }
    names
}
