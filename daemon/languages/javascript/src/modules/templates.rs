//! Which Angular component each template file belongs to.

use fgd_facts::{Layout, Module, Name, Outline, path};
use rustc_hash::FxHashMap;

use super::spaces::Spaces;

/// By the path of each template that a component names and that holds code.
pub struct Templates(FxHashMap<String, Template>);

struct Template {
    space: Name,
    /// The [`template_namespace`] of each component that names it.
    components: Vec<Name>,
}

/// The hidden namespace through which a script gives a template its component.
pub fn template_namespace(file_name: &str) -> String {
    format!("<template>{file_name}")
}

impl Templates {
    pub fn new(layout: &Layout<'_>, spaces: &Spaces) -> Templates {
        let mut templates = FxHashMap::default();
        let is_source = |path: &String| {
            let found = layout
                .files
                .binary_search_by_key(&path.as_str(), |file| file.path);
            found.is_ok()
        };
        for script in layout.files {
            for entry in script.facts.outline() {
                if let Outline::Embeds(url) = entry
                    && let Some(file) = path::join(path::parent(script.path), url).filter(is_source)
                {
                    let namespace = Name::of(&template_namespace(path::file_name(url)));
                    let space = spaces.of(&file);
                    let template = templates.entry(file).or_insert(Template {
                        space,
                        components: Vec::new(),
                    });
                    template
                        .components
                        .push(spaces.of(script.path).child(namespace));
                }
            }
        }
        Templates(templates)
    }

    /// The template at a `templateUrl` of `script`. Plain HTML is not in the graph.
    pub fn file(&self, script: &str, url: &str) -> Module {
        let template = path::join(path::parent(script), url).and_then(|file| self.0.get(&file));
        template.map_or(Module::External, |template| Module::Space(template.space))
    }

    pub fn component_of(&self, template: &str) -> Module {
        match self.0.get(template).map(|found| &found.components[..]) {
            Some(&[only]) => Module::Space(only),
            _ => Module::Undecided,
        }
    }
}
