use std::fs;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use crate::GitError;

/// A folder inside a working tree.
pub struct Checkout {
    pub(crate) top: PathBuf,
    /// From the top to the folder: empty, or ending in `/`.
    pub(crate) prefix: String,
}

impl Checkout {
    /// The working tree around `folder`, found without starting git.
    pub fn around(folder: &Path) -> Option<Checkout> {
        let top = folder
            .ancestors()
            .find(|above| above.join(".git/HEAD").exists() || above.join(".git").is_file())?;
        let parts = folder
            .strip_prefix(top)
            .ok()?
            .iter()
            .map(|part| Some(format!("{}/", part.to_str()?)));
        Some(Checkout {
            top: top.to_owned(),
            prefix: parts.collect::<Option<_>>()?,
        })
    }

    /// The root of the working tree.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// In a linked worktree, the same folder of the main working tree (or below a bare repository).
    pub fn main_folder(&self) -> Option<PathBuf> {
        let first_line = |file: PathBuf| {
            let file = file.is_file().then(|| fs::File::open(file).ok())??;
            io::BufReader::new(file.take(4096)).lines().next()?.ok()
        };
        let own = self.top.join(
            first_line(self.top.join(".git"))?
                .strip_prefix("gitdir:")?
                .trim(),
        );
        let common = own
            .join(first_line(own.join("commondir"))?.trim())
            .canonicalize()
            .ok()?;
        let main = if common.ends_with(".git") {
            common.parent()?
        } else {
            &common
        };
        Some(main.iter().chain(Path::new(&self.prefix)).collect())
    }

    /// The id of the commit that is checked out; none before the first commit.
    pub fn head(&self) -> Result<Option<String>, GitError> {
        self.line(&["rev-parse", "--verify", "--quiet", "HEAD^{commit}"])
    }

    /// The addresses of the remotes, `origin` first. They may hold credentials.
    pub fn remote_urls(&self) -> Result<Vec<String>, GitError> {
        let settings = self
            .output(&["config", "-z", "--get-regexp", r"^remote\..*\.url$"])?
            .unwrap_or_default();
        let mut remotes: Vec<_> = fields(&settings)
            .filter_map(|setting| setting.split_once('\n'))
            .collect();
        remotes.sort_by_key(|(key, _)| *key != "remote.origin.url");
        Ok(remotes.into_iter().map(|(_, url)| url.to_owned()).collect())
    }

    /// The content of each blob, in order; none for one that is missing or larger than `largest`
    /// bytes.
    pub fn blobs(&self, ids: &[&str], largest: u64) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.command();
        command.args(["cat-file", "--batch", "--buffer"]);
        let count = ids.len();
        let read =
            move |out: &mut dyn BufRead| (0..count).map(|_| read_blob(out, largest)).collect();
        Ok(crate::run::run(command, ids.join("\n") + "\n", read)?
            .unwrap_or_else(|| vec![None; count]))
    }
}

/// Reads `ID TYPE SIZE`, the content and a newline; or `ID missing`.
fn read_blob(out: &mut dyn BufRead, largest: u64) -> io::Result<Option<Vec<u8>>> {
    let mut header = String::new();
    out.read_line(&mut header)?;
    let Some(size) = header
        .split_whitespace()
        .nth(2)
        .and_then(|size| size.parse::<u64>().ok())
    else {
        return Ok(None);
    };
    let mut content = vec![0; if size <= largest { size as usize } else { 0 }];
    out.read_exact(&mut content)?;
    io::copy(
        &mut out.take(size + 1 - content.len() as u64),
        &mut io::sink(),
    )?;
    Ok((size <= largest).then_some(content))
}

/// The parts of `-z` output. One that is not UTF-8 is empty: the index holds no such path.
pub(crate) fn fields(output: &[u8]) -> impl Iterator<Item = &str> {
    output
        .split(|&byte| byte == 0)
        .map(|field| str::from_utf8(field).unwrap_or(""))
}
