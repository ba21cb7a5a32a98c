//! "Broken" is a proof, and so is "no broken use found".

use serde_json::{Value, json};

use super::{committed, rows};

/// The answer after each `(path, old, new)` has replaced a text. An empty `old` deletes the file.
fn changes_after(fixture: &str, edits: &[(&str, &str, &str)]) -> Value {
    let (_fgd, project, mut mcp) = committed(fixture);
    for &(path, old, new) in edits {
        match old {
            "" => project.remove(path),
            _ => project.replace(path, old, new),
        }
    }
    mcp.json("changes", json!({}))
}

#[track_caller]
fn assert_nothing_broken(fixture: &str, edits: &[(&str, &str, &str)]) {
    let changes = changes_after(fixture, edits);
    assert_eq!(
        rows(&changes["broken"], &["file", "line", "reason"]),
        [""; 0]
    );
}

#[test]
fn a_helper_may_be_replaced_by_a_library() {
    let python = "//- util.py\ndef slugify(text): ...\n//- requirements.txt\nflask\n\
        //- app.py\nfrom util import slugify\ndef run():\n    slugify('a')\n";
    assert_nothing_broken(
        python,
        &[("util.py", "", ""), ("app.py", "util", "django.utils.text")],
    );
    assert_nothing_broken(
        python,
        &[("util.py", "", ""), ("requirements.txt", "flask", "util")],
    );
    assert_nothing_broken(
        python,
        &[("util.py", "def slugify(text): ...", "from slug import *")],
    );
    let left_behind = changes_after(python, &[("util.py", "", "")]);
    assert_eq!(rows(&left_behind["broken"], &["line"]), ["1", "3"]);

    assert_nothing_broken(
        "//- check.h\n#define ASSERT_EQ(a, b) ((a) == (b))\n//- all.h\n#include \"check.h\"\n\
         //- run.cc\n#include \"all.h\"\nvoid run() { ASSERT_EQ(1, 1); }\n",
        &[
            ("check.h", "", ""),
            ("all.h", "\"check.h\"", "<gtest/gtest.h>"),
        ],
    );
}

#[test]
fn a_namesake_on_another_receiver_is_another_use() {
    let function = "def get(key):\n    return key\n";
    assert_nothing_broken(
        &format!("//- a.py\n{function}def run(config):\n    return get('a')\n"),
        &[
            ("a.py", function, ""),
            ("a.py", "return get", "return config.get"),
        ],
    );
    assert_nothing_broken(
        "//- a.py\nclass Cache:\n    def get(self): ...\ndef run(other):\n    cache = Cache()\n    cache.get()\n",
        &[
            ("a.py", "def get(self): ...", "pass"),
            ("a.py", "= Cache()", "= other"),
        ],
    );
}

#[test]
fn a_member_may_be_supplied_in_a_way_that_fgd_cannot_read() {
    assert_nothing_broken(
        "//- a.py\nclass Cart:\n    def total(self): ...\nCart().total()\n",
        &[(
            "a.py",
            "total(self): ...",
            "__getattr__(self, name):\n        return lambda: name",
        )],
    );
    let getter = "int getTotal() { return total; }";
    assert_nothing_broken(
        &format!(
            "//- Cart.java\nclass Cart {{ int total; {getter} }}\n//- Use.java\nclass Use {{ int run(Cart cart) {{ return cart.getTotal(); }} }}\n"
        ),
        &[
            ("Cart.java", getter, ""),
            ("Cart.java", "class Cart", "@Generated class Cart"),
        ],
    );
}

#[test]
fn arguments_are_not_counted_where_the_count_proves_nothing() {
    assert_nothing_broken(
        "//- S.cs\nclass S { public S(int a) {} }\nclass U { object M() { return new S(1); } }\n",
        &[
            ("S.cs", "int a", "int a\n#if F\n, int b\n#endif\n"),
            ("S.cs", "S(1", "S(1\n#if F\n, 2\n#endif\n"),
        ],
    );
    assert_nothing_broken(
        "//- a.kt\nclass T\n",
        &[(
            "a.kt",
            "T\n",
            "T\nclass U {\n  private fun T(v: Long) = T().also { }\n}\n",
        )],
    );
    assert_nothing_broken(
        "//- a.py\nimport click\ndef run(name): ...\nrun('a')\n",
        &[("a.py", "def run(", "@click.pass_context\ndef run(context, ")],
    );
}

#[test]
fn a_member_of_a_class_with_a_library_base_is_never_cleared() {
    let setter = "void setName(String name) {}";
    let changes = changes_after(
        &format!(
            "//- User.java\nclass User implements java.io.Serializable {{ {setter} }}\n//- Use.java\nclass Use {{ void run(User user) {{ user.setName(\"a\"); }} }}\n"
        ),
        &[("User.java", setter, "")],
    );
    let listed = ["broken", "may_be_broken"]
        .map(|list| rows(&changes[list], &["file"]))
        .concat();
    assert_eq!(listed, ["Use.java"]);
}

#[test]
fn the_headline_clears_only_what_the_rest_does_not_doubt() {
    let (fgd, project, _mcp) = committed(
        "//- a.py\nclass Cart:\n    def total(self): ...\n    def spare(self): ...\n\
         //- b.py\ndef show(row):\n    return row.total()\n",
    );
    let mut mcp = fgd.mcp(project.root());
    let mut is_cleared = || {
        mcp.answer("changes", json!({}))
            .contains("no broken use found")
    };
    project.replace("a.py", "    def spare(self): ...\n", "");
    assert!(is_cleared());
    project.replace("b.py", "(row):", "(row:");
    assert!(!is_cleared());
    project.git(&["checkout", "-q", "b.py"]);
    project.replace("a.py", "def total(self): ...", "pass");
    assert!(!is_cleared());
}

#[test]
fn an_old_name_in_text_is_listed_and_only_comments_and_docs_allow_an_all_clear() {
    let cart = "//- cart.py\nclass Cart:\n    def total(self):\n        return 1\n";
    let cases = [
        (
            "templates/cart.hbs",
            "{{ cart.total }}",
            "template",
            "uncertain",
        ),
        ("report.py", "FIELDS = ['total']", "string", "uncertain"),
        ("jobs.yml", "method: total", "config", "uncertain"),
        ("report.lua", "cart:total()", "code", "uncertain"),
        ("report.py", "# the total", "comment", "clear"),
        ("README.md", "Call `total`.", "doc", "clear"),
    ];
    for (path, text, medium, outcome) in cases {
        let changes = changes_after(
            &format!("{cart}//- {path}\n{text}\n"),
            &[("cart.py", "total", "amount")],
        );
        assert_eq!(
            rows(&changes["mentions"], &["file", "in"]),
            [format!("{path} {medium}")]
        );
        assert_eq!(changes["outcome"], outcome, "{path}");
    }
}

#[test]
fn a_name_may_be_bound_in_another_way_than_it_was() {
    assert_nothing_broken(
        "//- chroma.py\ndef match(): ...\n//- a.py\nimport chroma\ndef run():\n    chroma.match()\n",
        &[("a.py", "import chroma", "chroma = load('chroma')")],
    );
    assert_nothing_broken(
        "//- a.ts\nclass Drag {\n  start: { x: number } = { x: 0 };\n  reset() { this.start = { x: 0 }; }\n}\n",
        &[("a.ts", ": { x: number }", "")],
    );
    let helper = "describe 'a' do\n  let(:context) { 1 }\nend\n";
    assert_nothing_broken(
        &format!(
            "//- spec/a_spec.rb\n{helper}//- spec/b_spec.rb\ndescribe 'b' do\n  context 'c' do\n  end\nend\n"
        ),
        &[("spec/a_spec.rb", helper, "")],
    );
}

#[test]
fn a_renamed_property_breaks_its_keys_and_its_reads() {
    let changes = changes_after(
        "//- types.ts\nexport type Article = { title: string };\n\
         //- data.ts\nimport type { Article } from './types';\n\
         export const article: Article = { title: 'News' };\n\
         export const heading = article.title;\n\
         export const loose = { title: 'None' };\n",
        &[("types.ts", "title", "headline")],
    );
    assert_eq!(rows(&changes["broken"], &["line"]), ["2", "3"]);
}

#[track_caller]
fn assert_broken_at(fixture: &str, edits: &[(&str, &str, &str)], place: &str) {
    let changes = changes_after(fixture, edits);
    assert_eq!(rows(&changes["broken"], &["file", "line"]), [place]);
}

#[test]
fn a_name_in_a_string_is_broken_when_its_holder_has_lost_it() {
    assert_broken_at(
        "//- src/lib.rs\nstruct Settings {\n#[serde(default = \"usual\")]\nport: u16,\n\
         #[serde(rename = \"usual\")]\nspare: u16,\n}\nfn usual() -> u16 { 80 }\n",
        &[("src/lib.rs", "fn usual", "fn fallback")],
        "src/lib.rs 2",
    );
    let laravel = "//- Pages.php\n<?php\nclass Pages { function show($id) { return $id; } }\n\
        //- web.php\n<?php\nRoute::get('/pages', [Pages::class, 'show']);\n";
    let renamed = ("Pages.php", "function show", "function view");
    assert_broken_at(laravel, &[renamed], "web.php 2");
    assert_nothing_broken(laravel, &[renamed, ("web.php", "[Pages", "[Vendor")]);
    assert_nothing_broken(
        laravel,
        &[("Pages.php", "function show", "function __call")],
    );

    let patched = "//- cart.py\nimport orm\nclass Cart(orm.Model):\n    def save(self): ...\n\
        //- test_cart.py\nfrom unittest.mock import patch\nfrom cart import Cart\n\
        patch.object(Cart, 'save')\n";
    assert_nothing_broken(patched, &[("cart.py", "def save(self): ...", "pass")]);
}

#[test]
fn what_is_chained_to_a_lost_member_casts_no_doubt_on_it() {
    assert_broken_at(
        "//- Cart.java\nclass Cart { Price total() { return new Price(); } }\n\
         class Price { int cents() { return 0; } }\n\
         //- Till.java\nclass Till { int ring(Cart cart) { return cart.total().cents(); } }\n",
        &[("Cart.java", "total", "sum")],
        "Till.java 1",
    );
}
