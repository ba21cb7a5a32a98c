//! Which language reads a file: its name says, or else its content.

use fgd_facts::{Facts, Language, LowerError, Unclaimed, path};

/// An entry of [`Language::extensions`].
type Entry = (&'static str, &'static str);

/// The languages that a graph reads.
#[derive(Clone, Copy)]
pub struct Languages(pub &'static [&'static dyn Language]);

impl Languages {
    /// The language that a path names, with the entry of [`Language::extensions`] that matched.
    pub fn of(self, path: &str) -> Option<(&'static dyn Language, Entry)> {
        self.find(path).map(|(index, entry)| (self.0[index], entry))
    }

    /// The language that made `facts` of the file at `path`.
    pub fn of_facts(self, path: &str, facts: &Facts) -> Option<&'static dyn Language> {
        Some(self.0[self.find_lowered(path, facts)?.0])
    }

    /// Whether the file is source, or may be by its content.
    pub fn may_read(self, path: &str) -> bool {
        self.find(path).is_some() || self.sharing(path).next().is_some()
    }

    /// Has `lower` make the facts of a file, given its language and its extension there. `None` if
    /// the file is no source.
    pub fn read(
        self,
        path: &str,
        text: &str,
        lower: impl FnOnce(&dyn Language, &str) -> Result<Facts, LowerError>,
    ) -> Option<Result<Facts, LowerError>> {
        if let Some((language, (extension, _))) = self.of(path) {
            return Some(lower(language, extension));
        }
        let (language, extension) = self.sharing(path).find_map(|(language, extension)| {
            let file = Unclaimed {
                extension,
                is_in_templates: path::is_in_templates(path),
                text,
            };
            Some((language, language.recognise(file)?))
        })?;
        Some(lower(language, extension).map(|mut facts| {
            facts.read_as = Some(extension.into());
            facts
        }))
    }

    /// Whether a module resolver reads this file.
    pub fn is_config(self, path: &str) -> bool {
        self.0
            .iter()
            .any(|language| language.is_config(path::file_name(path)))
    }

    pub(crate) fn config_matters(self, path: &str, text: &str) -> bool {
        let name = path::file_name(path);
        self.0
            .iter()
            .any(|language| language.is_config(name) && language.config_matters(name, text))
    }

    pub(crate) fn find_lowered(self, path: &str, facts: &Facts) -> Option<(usize, Entry)> {
        match &facts.read_as {
            Some(extension) => self.with_extension(extension),
            None => self.find(path),
        }
    }

    /// `trip.blade.php` has the extension `blade.php` before it has `php`.
    fn find(self, path: &str) -> Option<(usize, Entry)> {
        let name = path::file_name(path);
        let mut endings = name.rmatch_indices('.').map(|(dot, _)| &name[dot + 1..]);
        let last = endings.next()?;
        let by_two_parts = endings.next().and_then(|both| self.with_extension(both));
        by_two_parts.or_else(|| self.with_extension(last))
    }

    fn with_extension(self, extension: &str) -> Option<(usize, Entry)> {
        self.0.iter().enumerate().find_map(|(index, language)| {
            let mut entries = language.extensions().iter();
            let entry = entries.find(|entry| entry.0.eq_ignore_ascii_case(extension))?;
            Some((index, *entry))
        })
    }

    /// The languages that share the file's extension, each with that in lower case.
    fn sharing(self, path: &str) -> impl Iterator<Item = (&'static dyn Language, &'static str)> {
        let extension = path::extension(path);
        self.0.iter().filter_map(move |&language| {
            let mut shared = language.shared_extensions().iter();
            Some((
                language,
                *shared.find(|shared| shared.eq_ignore_ascii_case(extension))?,
            ))
        })
    }
}
