//! Build files decide what an import names.

mod compiled;
mod node;
mod python;

use fgd_fixture::{Languages, check_calls, graph_of};

use crate::ALL;

#[track_caller]
fn check(fixture: &str) {
    check_calls(Languages(ALL), fixture);
}

#[test]
fn build_files_that_cannot_be_followed_are_named() {
    let graph = graph_of(
        Languages(ALL),
        r#"
//- web/package.json
{
<<<<<<< ours
  "name": "web"
=======
  "name": "site"
>>>>>>> theirs
}
//- web/tsconfig.json
{ "extends": ["../../base.json", "./.nuxt/tsconfig.json", "@tsconfig/node22"] }
//- web/.eslintrc.json
{ "extends": }
//- web/a.ts
//- api/pyproject.toml
[project]
name = shop
//- api/a.py
//- jvm/pom.xml
<project>
//- jvm/A.java
//- jvm/B.kt
//- fine/Cargo.toml
[package]
//- fine/src/lib.rs
"#,
    );
    let problems = graph.build_problems();
    let paths: Vec<_> = problems.iter().map(|problem| &*problem.path).collect();
    assert_eq!(
        paths,
        [
            "api/pyproject.toml",
            "jvm/pom.xml",
            "web/package.json",
            "web/tsconfig.json"
        ]
    );
    assert!(problems[0].reason.ends_with("on line 2"), "{problems:?}");
    assert_eq!(problems[2].reason, "has a merge conflict at line 2");
    assert_eq!(
        problems[3].reason,
        "extends ../../base.json, which is outside the project"
    );
    let above = |file| graph.file(file).unwrap().build_problems().count();
    assert_eq!([above("web/a.ts"), above("fine/src/lib.rs")], [2, 0]);
}

#[test]
fn only_imports_that_should_be_the_projects_count_as_unresolved() {
    let graph = graph_of(
        Languages(ALL),
        r#"
//- package.json
{ "dependencies": { "@acme/ui": "1" } }
//- tsconfig.json
{ "compilerOptions": { "paths": { "@*": ["./src/*"] } } }
//- main.ts
import { one, two } from "./gone";
import { three } from "@lib/gone";
import { Button } from "@acme/ui";
import { map } from "lodash";
import "./theme.css";
import type { PageLoad } from "./$types";
"#,
    );
    let unresolved = graph.file("main.ts").unwrap().unresolved_imports();
    let specifiers: Vec<_> = unresolved.iter().map(|site| site.specifier()).collect();
    assert_eq!(specifiers, ["./gone", "@lib/gone"]);
}
