//! Tells whether a client in another mount namespace, such as a sandbox, means the same folder by a
//! path as the daemon does.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use fgd_project::repository_around;
use fgd_proto::rpc::Scope;
use fgd_toolkit::ToolError;

static OWN_NAMESPACE: LazyLock<String> = LazyLock::new(|| Scope::here(None).mount_namespace);

/// Refuses a folder if the client sees other files in its project than the daemon does.
pub fn check_same_view(folder: &Path, client: &Scope) -> Result<(), ToolError> {
    if client.mounts.is_empty() || client.mount_namespace == *OWN_NAMESPACE {
        return Ok(());
    }
    let own = MountTable::parse(&Scope::here(None).mounts);
    let clients = MountTable::parse(&client.mounts);
    match own.first_difference(&clients, &repository_around(folder)) {
        None => Ok(()),
        Some(place) => Err(ToolError::failed(format!(
            "{} is not the same folder for this client as for fgd's daemon, because one of them \
             runs in a sandbox or a container. Set FGD_HOME to another folder for this client, \
             which gives it a daemon of its own. If a sandbox started the daemon, run `fgd stop`.",
            place.display()
        ))),
    }
}

/// One process's view, from the text of its `/proc/self/mountinfo`.
struct MountTable(Vec<Mount>);

struct Mount {
    id: String,
    parent_id: String,
    device: String,
    /// The folder of the filesystem that is mounted.
    source: PathBuf,
    point: PathBuf,
}

impl MountTable {
    fn parse(mountinfo: &str) -> MountTable {
        let mount = |line: &str| {
            let mut fields = line.split(' ');
            Some(Mount {
                id: fields.next()?.to_owned(),
                parent_id: fields.next()?.to_owned(),
                device: fields.next()?.to_owned(),
                source: unescape(fields.next()?),
                point: unescape(fields.next()?),
            })
        };
        MountTable(mountinfo.lines().filter_map(mount).collect())
    }

    /// The root, or a folder in it, that is not the same one in both views.
    ///
    /// Sandboxes cover hidden folders and single files to protect them. It is still the same
    /// project.
    fn first_difference<'a>(&'a self, other: &'a Self, root: &'a Path) -> Option<&'a Path> {
        let is_visible_folder = |point: &&Path| {
            point.strip_prefix(root).is_ok_and(|below| {
                let mut names = below.iter();
                !names.any(|name| name.as_encoded_bytes().starts_with(b".")) && point.is_dir()
            })
        };
        let points = self.0.iter().chain(&other.0).map(|mount| &*mount.point);
        let mut folders = [root].into_iter().chain(points.filter(is_visible_folder));
        folders.find(|folder| self.locate(folder) != other.locate(folder))
    }

    /// The device that holds a path, and the path on that device.
    fn locate(&self, path: &Path) -> Option<(&str, PathBuf)> {
        let mut on_the_way: Vec<&Mount> = self.0.iter().collect();
        on_the_way.retain(|mount| path.starts_with(&mount.point));
        // Of two mounts on one parent, the one nearer to `/` hides the other.
        on_the_way.sort_by_key(|mount| mount.point.as_os_str().len());
        let child_of = |parent: &Mount| {
            let mut mounts = on_the_way.iter().copied();
            mounts.find(|mount| mount.parent_id == parent.id && mount.id != parent.id)
        };
        let chain = std::iter::successors(on_the_way.first().copied(), |mount| child_of(mount));
        // The table comes from a client, so it may hold a cycle.
        let innermost = chain.take(on_the_way.len()).last()?;
        let below = path.strip_prefix(&innermost.point).ok()?;
        Some((&innermost.device, innermost.source.join(below)))
    }
}

/// The kernel writes these four characters in octal.
fn unescape(field: &str) -> PathBuf {
    let spaced = field.replace("\\040", " ").replace("\\011", "\t");
    spaced.replace("\\012", "\n").replace("\\134", "\\").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: &str = "1 0 8:1 / / rw\n2 1 8:2 / /home rw\n";

    fn differs(sandbox: &str, root: &str) -> bool {
        let host = MountTable::parse(HOST);
        let sandbox = MountTable::parse(sandbox);
        host.first_difference(&sandbox, Path::new(root)).is_some()
    }

    #[test]
    fn a_folder_that_is_bound_at_its_own_path_is_the_same() {
        let sandbox = "8 7 8:2 /my\\040shop /home/my\\040shop rw\n7 6 0:9 / / rw\n\
                       9 8 0:10 / /home/my\\040shop/.git rw\n";
        assert!(!differs(sandbox, "/home/my shop"));
        assert!(differs(sandbox, "/home/other"));
    }

    #[test]
    fn a_folder_under_another_mount_differs() {
        assert!(!differs(HOST, "/home/shop"));
        for mount in ["3 2 8:2 /blog /home/shop rw", "3 2 0:9 / /home rw"] {
            assert!(differs(&format!("{HOST}{mount}"), "/home/shop"), "{mount}");
        }
    }
}
