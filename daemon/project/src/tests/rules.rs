use super::{Scratch, view};
use crate::Options;

/// Each line is `+ PATH` for a file that is kept or `- PATH` for one that is not, with `: TEXT` if
/// it has content. `;` in the text ends a line.
fn check(layout: &str) {
    check_below(layout, "");
}

fn check_below(layout: &str, root: &str) {
    let scratch = Scratch::new();
    let mut expected = Vec::new();
    for line in layout
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        let (path, text) = line[2..].split_once(": ").unwrap_or((&line[2..], ""));
        scratch.write(path, &text.replace(';', "\n"));
        expected.extend(
            path.strip_prefix(root)
                .map(|path| (path, line.starts_with('+'))),
        );
    }
    let projects = scratch.open("home", Options::default());
    let root = scratch.root.join(root);
    let snapshot = view(&projects, &root).snapshot;
    for (path, is_kept) in expected {
        assert_eq!(snapshot.file(path).is_some(), is_kept, "{path} in a walk");
        let is_kept_alone =
            crate::disk::rules::keeps(&root, path, false, snapshot.graph.languages());
        assert_eq!(is_kept_alone, is_kept, "{path} alone");
    }
}

#[test]
fn folders_named_like_output_are_source() {
    check(
        "+ package.json
         + pyproject.toml
         + build/steps.py
         + env/settings.py
         + target/spec.py
         + coverage/report.py
         + src/out/writer.py
         + src/cmd/dist/main.go
         + src/shop/vendor/service.py
         + src/integrations/third-party/pager.ts
         + Lib/venv/__init__.py",
    );
}

#[test]
fn output_and_dependencies_are_known_by_their_signs() {
    check(
        "+ main.py
         + rust/Cargo.toml
         - rust/target/debug/build/out.rs
         + java/build.gradle
         - java/build/generated/A.java
         - anything/pyvenv.cfg
         - anything/bin/activate_this.py
         - coverage/lcov-report/sorter.js
         - build/bdist.linux/x.py
         - build/lib/main.py
         - cmake-out/CMakeCache.txt
         - cmake-out/generated.c
         - dist/bundle.js
         - vendor/lib.go
         - web/node_modules/left-pad/index.js
         - web/app.min.js
         - .next/server.js
         + .github/workflows/test.yml
         + .eslintrc.js",
    );
}

#[test]
fn a_package_that_is_all_dist_is_source() {
    check("+ package.json \n + dist/index.js");
}

#[test]
fn deeper_and_stronger_ignore_files_win() {
    check(
        "+ .gitignore: *.gen.py;/top.py;skipped/;!*/node_modules
         + .fastgraphignore: docs/;!wanted.gen.py
         + sub/.gitignore: !kept.gen.py;local.py
         + sub/.ignore: !local.py;other.py
         - .git/info/exclude: mine.py
         - mine.py
         - a.gen.py
         + wanted.gen.py
         - top.py
         + sub/top.py
         + sub/kept.gen.py
         + sub/local.py
         - sub/other.py
         - sub/node_modules/x.js
         - docs/conf.py",
    );
}

#[test]
fn an_include_rule_brings_back_anything_but_a_secret() {
    check(
        "+ .gitignore: node_modules;clones/;*.js
         + .fastgraphignore: !node_modules/@us/lib;!clones/;!.hidden/;!env/;!.env;!*.pem;!.ssh/;!.git/
         + node_modules/@us/lib/index.js
         - node_modules/@us/other/index.js
         - node_modules/@us/loose.js
         + clones/one/main.py
         + .hidden/tool.py
         + env/pyvenv.cfg
         - .env
         - clones/one/site.pem
         - .ssh/config
         - .git/config",
    );
}

#[test]
fn fastgraphs_own_file_keeps_its_meaning() {
    check(
        "- .fastgraph/.fastgraphignore: # generated;src/*.gen.py;legacy/;*_pb2.py
         - src/deep/down/a.gen.py
         - src/b.gen.py
         + lib/a.gen.py
         - lib/legacy/old.py
         - lib/api_pb2.py",
    );
}

#[test]
fn the_lines_that_fastgraph_generated_give_way_to_the_defaults() {
    check(
        "- .fastgraph/.fastgraphignore: # FastGraph rules;build/;env/;out/;vendor/;legacy/;out/
         + build/steps.py
         + env/settings.py
         - vendor/lib.go
         - legacy/old.py
         - out/repeated_by_the_user.py",
    );
}

#[test]
fn a_root_that_its_repository_ignores_is_free_of_those_rules() {
    check_below(
        "- .git/HEAD
         + .gitignore: *.gen.py;/scratch
         + scratch/b/x.gen.py",
        "scratch/b/",
    );
}

#[test]
fn a_root_that_only_the_defaults_leave_out_follows_its_repositorys_rules() {
    check_below(
        "- .git/HEAD
         + .gitignore: *.gen.py;/vendor/a/tmp
         - vendor/a/x.gen.py
         - vendor/a/tmp/x.py
         + vendor/a/x.py",
        "vendor/a/",
    );
}
