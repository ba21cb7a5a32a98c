//! Values that tools keep beside a snapshot or a project, one of each type.

use std::any::Any;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub(crate) struct Memos(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Memos {
    /// The one `T`, made on first use. No lock is held while `make` runs, so two callers may both
    /// run it.
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let find = |memos: &[Arc<dyn Any + Send + Sync>]| {
            memos.iter().find_map(|memo| memo.clone().downcast().ok())
        };
        let known = find(&self.0.lock().unwrap());
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            let mut memos = self.0.lock().unwrap();
            find(&memos).unwrap_or_else(|| {
                memos.push(made.clone());
                made
            })
        })
    }
}
