//! Brings a comparison with HEAD up to date for a caller that knows which files were written since.
//! That spares `git status` its look at every other file.

use crate::differences::Files;
use crate::run::output_with_input;
use crate::{Checkout, Comparison, Difference, GitError};

impl Checkout {
    /// `earlier` compared the disk with HEAD, and only the `written` files have changed since. All
    /// of them exist. `None` if HEAD has moved, or if it takes [`Checkout::compare`] to tell.
    pub fn with_edits(
        &self,
        mut earlier: Comparison,
        written: &[&str],
    ) -> Result<Option<Comparison>, GitError> {
        let Some(commit) = &earlier.commit else {
            return Ok(None);
        };
        let mut new_paths = Vec::new();
        for &path in written {
            match earlier.files.get_mut(path) {
                Some(known) => known.exists = true,
                None if path.contains(char::is_control) => return Ok(None),
                None => new_paths.push(path),
            }
        }
        let mut questions = "HEAD^{commit}\n".to_owned();
        for path in &new_paths {
            questions += &format!("{commit}:{}{path}\n", self.prefix);
        }
        let mut command = self.command();
        command.args(["cat-file", "--batch-check=%(objectname) %(objecttype)"]);
        let output = output_with_input(command, questions)?.unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let mut answers = output.lines();
        if answers.next().and_then(|head| head.strip_suffix(" commit")) != Some(commit) {
            return Ok(None);
        }

        let mut files = Files::new();
        for path in new_paths {
            // A new file is `missing`, but so is a blob that a partial clone has not fetched.
            let Some(blob) = answers.next().and_then(|line| line.strip_suffix(" blob")) else {
                return Ok(None);
            };
            files.insert(path.to_owned(), Difference::edited(blob));
        }
        if !files.is_empty() {
            self.mark_filtered(&mut files, &self.filters()?)?;
        }
        earlier.files.append(&mut files);
        Ok(Some(earlier))
    }
}
