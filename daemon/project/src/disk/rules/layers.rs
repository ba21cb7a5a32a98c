//! The ignore files that bear on a folder, the deepest first.

use std::sync::Arc;

use super::patterns::{Patterns, Ruling};

/// Cloning is cheap: a folder shares the layers of its parent.
#[derive(Clone, Default)]
pub(super) struct Layers(Option<Arc<Layer>>);

struct Layer {
    patterns: Patterns,
    base: Base,
    outer: Layers,
}

/// The folder that an ignore file's patterns start from.
#[derive(Clone)]
pub(super) enum Base {
    /// A folder in the project, by the length of its path with the final `/`.
    Inside(usize),
    /// A folder above the root, by the root's path from there.
    Above(Arc<str>),
}

impl Layers {
    pub fn push(&mut self, patterns: Patterns, base: Base) {
        let outer = std::mem::take(self);
        self.0 = Some(Arc::new(Layer {
            patterns,
            base,
            outer,
        }));
    }

    /// What the deepest file with a matching line says.
    pub fn ruling(&self, path: &str, is_folder: bool) -> Option<Ruling> {
        let mut layers = std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref());
        layers.find_map(|layer| layer.patterns.ruling(&layer.base.relative(path), is_folder))
    }
}

impl Base {
    pub fn inside(folder: &str) -> Base {
        Base::Inside(folder.len() + usize::from(!folder.is_empty()))
    }

    /// A path from the root, as seen from this folder.
    pub fn relative<'p>(&self, path: &'p str) -> std::borrow::Cow<'p, str> {
        match self {
            Base::Inside(length) => path[*length..].into(),
            Base::Above(way) => format!("{way}/{path}").into(),
        }
    }
}
