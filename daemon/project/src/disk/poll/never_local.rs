//! On other systems every folder is listed. On Windows a listing brings each file's times with it,
//! which is the cheapest way to get them.

use std::path::Path;
use std::sync::Arc;

use super::Contents;

pub(super) enum LocalRoot {}

impl LocalRoot {
    pub fn open(_root: &Path) -> Option<LocalRoot> {
        None
    }

    pub fn changed_files(&self, _folder: &str, _contents: &Contents) -> Option<Vec<Arc<str>>> {
        match *self {}
    }
}
