//! Root-relative paths, which always use `/`.

/// The folder of `path`; empty at the root.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file name up to its last dot.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What follows the last dot of the file name, as it is spelled.
pub fn extension(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// Whether the file is below a folder in which web frameworks look for templates.
pub fn is_in_templates(path: &str) -> bool {
    let mut folders = parent(path).split('/');
    folders.any(|folder| matches!(folder, "templates" | "views" | "jinja2"))
}

/// The folders above `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

/// `relative` seen from `folder`, with `.` and `..` worked out. `None` when it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 1);
    joined.push_str(folder);
    for segment in relative.split('/') {
        match segment {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ if joined.is_empty() => joined.push_str(segment),
            _ => joined.extend(["/", segment]),
        }
    }
    Some(joined)
}

/// Whether `path` is somewhere inside `folder`.
pub fn is_below(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.starts_with('/'))
}

/// How many leading folders `folder` shares with `file`.
pub fn nearness(folder: &str, file: &str) -> usize {
    let pairs = folder.split('/').zip(parent(file).split('/'));
    pairs.take_while(|(own, other)| own == other).count()
}

/// How many leading folders two paths share.
pub fn shared_depth(a: &str, b: &str) -> usize {
    parent(a)
        .split('/')
        .zip(parent(b).split('/'))
        .take_while(|(left, right)| left == right)
        .count()
}

/// What a file is for, judged by its path alone. Lower sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Under a folder that conventionally holds the product, such as `src`.
    Core,
    Other,
    /// Examples, documentation, benchmarks and migrations.
    Auxiliary,
    Test,
}

pub fn role(path: &str) -> Role {
    let mut role = Role::Other;
    for (depth, folder) in parent(path).split('/').enumerate() {
        match folder {
            "test" | "tests" | "Tests" | "spec" | "e2e" | "androidTest" => return Role::Test,
            "__tests__" | "__mocks__" | "testdata" | "fixtures" => return Role::Test,
            _ if folder.ends_with("-tests") || folder.ends_with(".Tests") => return Role::Test,
            "benches" | "benchmarks" => role = Role::Auxiliary,
            "migrations" if is_numbered_migration(file_name(path)) => role = Role::Auxiliary,
            "examples" | "example" | "_examples" | "samples" | "docs" | "doc" | "bench"
            | "benchmark" | "demo"
                if depth == 0 || (role != Role::Core && depth < 3) =>
            {
                role = Role::Auxiliary;
            }
            "src" | "lib" | "pkg" | "packages" | "crates" | "internal" | "app" | "cmd"
            | "include" | "Sources"
                if role == Role::Other =>
            {
                role = Role::Core;
            }
            _ => {}
        }
    }
    if is_named_like_a_test(stem(path)) {
        Role::Test
    } else {
        role
    }
}

/// `0001_initial.py` or `V2__add_cart.sql`, as opposed to the code that runs them.
fn is_numbered_migration(name: &str) -> bool {
    let number = name.trim_start_matches('V');
    number.starts_with(|first: char| first.is_ascii_digit())
}

fn is_named_like_a_test(stem: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        "_test",
        "_tests",
        "-test",
        ".test",
        ".spec",
        "_spec",
        "-spec",
        "_unittest",
        "Test",
        "Tests",
    ];
    stem.starts_with("test_")
        || matches!(stem, "tests" | "conftest")
        || ENDINGS
            .iter()
            .any(|ending| stem.len() > ending.len() && stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_works_out_dots_and_stays_inside_the_root() {
        assert_eq!(join("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(join("", "./x").as_deref(), Some("x"));
        assert_eq!(join("a", "../.."), None);
    }

    #[test]
    fn a_java_package_called_example_is_product_code() {
        assert_eq!(role("src/main/java/com/example/App.java"), Role::Core);
        assert_eq!(role("examples/src/app.js"), Role::Auxiliary);
        assert_eq!(role("src/cart.spec.ts"), Role::Test);
    }

    #[test]
    fn a_migration_is_auxiliary_and_the_code_that_runs_it_is_not() {
        assert_eq!(role("src/shop/migrations/0002_prices.py"), Role::Auxiliary);
        assert_eq!(role("orm/db/migrations/executor.py"), Role::Other);
    }
}
