//! The files of a folder, or their outlines.

use fgd_facts::path;
use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Context, Document, Format, Rest, Window, product_first, shown};
use serde::Serialize;

use super::outline::Outline;
use crate::file_list::{with_slash, write_by_folder};

#[derive(Serialize)]
pub struct Folder<'c> {
    found: bool,
    mode: &'static str,
    folder: String,
    files: Vec<&'c str>,
    /// One for each of `files` that has a graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outlines: Vec<Outline<'c>>,
    total: usize,
    #[serde(flatten)]
    rest: Rest,
    /// How many bytes the outlines take.
    #[serde(skip)]
    pub size: usize,
}

impl<'c> Folder<'c> {
    /// The files at any depth, the product's before examples and tests.
    pub fn listing(folder: String, window: Window, context: &'c Context<'c>) -> Folder<'c> {
        let files = context.snapshot().files_in(&folder);
        let mut files = Vec::from_iter(files.map(|(file, _)| file));
        files.sort_by_cached_key(|file| (product_first(file), path::parent(file)));
        Folder {
            found: true,
            mode: "folder",
            folder,
            files: window.of(&files).to_vec(),
            outlines: Vec::new(),
            total: files.len(),
            rest: window.rest(files.len()),
            size: 0,
        }
    }

    /// As many files as `bytes` has room for, and at least one.
    pub fn outlined(
        folder: String,
        window: Window,
        bytes: usize,
        context: &'c Context<'c>,
    ) -> Folder<'c> {
        let mut listing = Folder::listing(folder, window, context);
        let mut fitting = 0;
        for path in &listing.files {
            if let Some(file) = context.graph().file(path) {
                let rows = Window::new(0, window.limit);
                let outline = Outline::of(path, Some(file.module()), rows, context).unpaged();
                let size = size_of_view(&outline, context.settings.format);
                if fitting > 0 && listing.size + size > bytes {
                    break;
                }
                listing.size += size;
                listing.outlines.push(outline);
            }
            fitting += 1;
        }
        listing.files.truncate(fitting);
        listing.rest = Window::new(window.offset, fitting).rest(listing.total);
        listing
    }
}

fn size_of_view(outline: &Outline<'_>, format: Format) -> usize {
    if format == Format::Json {
        return serde_json::json!(outline).to_string().len();
    }
    let mut document = Document::default();
    outline.write(&mut document);
    document.to_string().len()
}

impl Answer for Folder<'_> {
    fn write(&self, out: &mut Document) {
        let files = counted(self.total, "file");
        let shown = shown(self.files.len(), self.total);
        out.line((with_slash(&self.folder), format!("  {files}{shown}")));
        for outline in &self.outlines {
            outline.write(out);
        }
        let is_outlined = |file: &str| self.outlines.iter().any(|it| it.file == file);
        let others = self.files.iter().copied().filter(|file| !is_outlined(file));
        write_by_folder(out, "", &Vec::from_iter(others));
        self.rest.write(out);
    }
}
