//! What `changes` leads with.

use serde_json::json;

use super::{SHOP, changed_symbols, committed, rows};
use crate::support::Mcp;

fn broken(mcp: &mut Mcp) -> Vec<String> {
    rows(
        &mcp.json("changes", json!({}))["broken"],
        &["problem", "file", "line"],
    )
}

#[test]
fn a_renamed_definition_leaves_its_uses_broken_until_they_follow() {
    let (fgd, project, mut mcp) = committed(SHOP);
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    let changes = mcp.json("changes", json!({}));
    assert_eq!(
        changed_symbols(&changes),
        ["renamed shop/pricing.py with_tax"]
    );
    assert_eq!(
        broken(&mut mcp),
        ["renamed shop/cart.py 1", "renamed shop/cart.py 9"]
    );
    assert_eq!(
        rows(&changes["affected_callers"], &["qualified_name"]),
        ["Cart.total"]
    );
    assert_eq!(rows(&changes["tests"], &["qualified_name"]), ["test_empty"]);
    let text = fgd.mcp(project.root()).answer("changes", json!({}));
    let lead = "2 broken\n- shop/pricing.py#add_tax was renamed to with_tax\nshop/cart.py\n";
    assert!(text.split_once('\n').unwrap().1.starts_with(lead), "{text}");

    project.replace("shop/cart.py", "import add_tax", "import with_tax");
    assert_eq!(broken(&mut mcp), ["renamed shop/cart.py 9"]);
    project.replace("shop/cart.py", "add_tax(net)", "with_tax(net)");
    assert_eq!(broken(&mut mcp), [""; 0]);
}

#[test]
fn an_alias_for_the_old_name_breaks_nothing() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    project.replace("shop/pricing.py", "def add_tax", "def with_tax");
    project.append("shop/pricing.py", "\nadd_tax = with_tax\n");
    assert_eq!(broken(&mut mcp), [""; 0]);
}

#[test]
fn a_new_use_of_a_removed_name_is_broken_and_a_guess_is_kept_apart() {
    let (_fgd, project, mut mcp) = committed(&format!(
        "{SHOP}//- report.py\ndef report(row):\n    return row.total()\n"
    ));
    project.replace(
        "shop/cart.py",
        "def total(self):\n        net = sum(cents for _, cents in self.items)\n        return \
         add_tax(net)",
        "",
    );
    project.replace(
        "main.py",
        "print(Cart().total())",
        "print(Cart().total())\n    print(Cart().total())",
    );
    assert_eq!(
        broken(&mut mcp),
        [
            "removed main.py 4",
            "removed main.py 5",
            "removed tests/test_cart.py 4"
        ]
    );
    assert_eq!(
        rows(
            &mcp.json("changes", json!({}))["may_be_broken"],
            &["file", "line"]
        ),
        ["report.py 2"]
    );
}

#[test]
fn only_calls_that_used_to_fit_are_broken_by_a_new_parameter() {
    let wrong = "//- old.py\nfrom shop.pricing import add_tax\nadd_tax()\n";
    let (_fgd, project, mut mcp) = committed(&format!("{SHOP}{wrong}"));
    project.replace(
        "shop/pricing.py",
        "add_tax(cents)",
        "add_tax(cents, rate=1)",
    );
    assert_eq!(broken(&mut mcp), [""; 0]);
    project.replace("shop/pricing.py", "rate=1", "rate");
    project.replace("shop/cart.py", "__init__(self)", "__init__(self, owner)");
    assert_eq!(
        broken(&mut mcp),
        [
            "arguments main.py 4",
            "arguments tests/test_cart.py 4",
            "arguments shop/cart.py 9"
        ]
    );
    let signatures = rows(
        &mcp.json("changes", json!({}))["changed_symbols"]["modified"],
        &["old_signature", "signature"],
    );
    assert!(
        signatures[1].starts_with("def add_tax(cents)")
            && signatures[1].contains("def add_tax(cents, rate)"),
        "{signatures:?}"
    );
}

#[test]
fn a_deleted_file_and_a_dropped_re_export_break_their_imports() {
    let (_fgd, project, mut mcp) = committed(
        "//- empty.py\n# nothing\n//- lib/core.py\ndef run(): ...\n//- lib/__init__.py\n\
         from .core import run\n//- app.py\nimport empty\nimport os\nfrom lib import run\n",
    );
    project.remove("empty.py");
    project.write("lib/__init__.py", "");
    assert_eq!(broken(&mut mcp), ["import app.py 1", "import app.py 3"]);
}

#[test]
fn a_change_of_configuration_alone_can_break_an_import() {
    let config = r#"{"compilerOptions": {"baseUrl": ".", "paths": {"@app/*": ["src/*"]}}}"#;
    let (_fgd, project, mut mcp) = committed(&format!(
        "//- tsconfig.json\n{config}\n//- src/a.ts\nexport function a() {{}}\n//- src/b.ts\n\
         import {{ a }} from '@app/a';\n"
    ));
    project.replace("tsconfig.json", "@app/", "@other/");
    assert_eq!(broken(&mut mcp), ["import src/b.ts 1"]);
}

#[test]
fn a_call_that_falls_to_the_base_class_after_a_rename_says_where_it_goes() {
    let (_fgd, project, mut mcp) = committed(
        "//- a.py\nclass Base:\n    def save(self): ...\n\
         class Model(Base):\n    def save(self):\n        return 1\nModel().save()\n",
    );
    project.replace(
        "a.py",
        "def save(self):\n        return",
        "def store(self):\n        return",
    );
    let reasons = rows(
        &mcp.json("changes", json!({}))["may_be_broken"],
        &["line", "reason"],
    );
    assert_eq!(
        reasons,
        [
            "3 a.py#Model.save was renamed to Model.store; it no longer matches a.py#Base.save",
            "6 a.py#Model.save was renamed to Model.store; this now reaches a.py#Base.save"
        ]
    );
}

fn suspect(mcp: &mut Mcp) -> Vec<String> {
    rows(
        &mcp.json("changes", json!({}))["may_be_broken"],
        &["problem", "file", "line"],
    )
}

#[test]
fn a_dropped_import_breaks_the_uses_that_needed_it_and_a_dropped_annotation_does_not() {
    let report = "//- report.py\nimport shop\n\
         def report(cart: shop.Cart):\n    return cart.total(), shop.label(1)\n";
    let (_fgd, project, mut mcp) = committed(&format!("{SHOP}{report}"));
    project.write(
        "shop/__init__.py",
        "from .cart import Cart\nfrom .pricing import label\n",
    );
    project.commit("re-export");
    project.replace("report.py", "cart: shop.Cart", "cart");
    assert_eq!((broken(&mut mcp), suspect(&mut mcp)), (vec![], vec![]));
    project.git(&["checkout", "-q", "."]);
    project.replace("shop/cart.py", "from shop.pricing import add_tax", "");
    project.write("shop/__init__.py", "from .cart import Cart\n");
    assert_eq!(
        broken(&mut mcp),
        ["unbound shop/cart.py 9", "unbound report.py 3"]
    );
    assert_eq!(
        rows(&mcp.json("changes", json!({}))["broken"], &["reason"]),
        [
            "add_tax is no longer imported",
            "shop.label is no longer exported"
        ]
    );
    project.git(&["checkout", "-q", "."]);
    project.replace("shop/cart.py", "from shop.pricing", "from some_library");
    assert_eq!(broken(&mut mcp), [""; 0]);
}

#[test]
fn a_misspelt_call_may_be_broken_and_a_new_syntax_error_is_named() {
    let (_fgd, project, mut mcp) = committed(SHOP);
    project.replace("shop/cart.py", "add_tax(net)", "add_taxes(abs(net))");
    assert_eq!(suspect(&mut mcp), ["unbound shop/cart.py 9"]);
    project.replace("main.py", "def main():", "def main(:");
    let changes = mcp.json("changes", json!({}));
    assert!(
        changes["caveat"]
            .as_str()
            .is_some_and(|caveat| caveat.ends_with("main.py:3")),
        "{changes}"
    );
}

#[test]
fn a_method_and_its_overrides_are_suspect_until_they_match_again() {
    let (_fgd, project, mut mcp) = committed(
        "//- base.py\nclass Base:\n    def save(self):\n        return 1\n//- model.py\n\
         from base import Base\nclass Model(Base):\n    def save(self):\n        return 2\n",
    );
    for (old, new) in [("def save", "def store"), ("(self)", "(self, force)")] {
        for [first, second] in [["base.py", "model.py"], ["model.py", "base.py"]] {
            project.replace(first, old, new);
            assert_eq!(
                suspect(&mut mcp),
                ["override model.py 2"],
                "{new} in {first}"
            );
            project.replace(second, old, new);
            assert_eq!(suspect(&mut mcp), [""; 0]);
            project.git(&["checkout", "-q", "."]);
        }
    }
}

#[test]
fn a_moved_file_leads_with_the_imports_to_mend() {
    let (fgd, project, _mcp) = committed(SHOP);
    project.rename("shop/pricing.py", "shop/money.py");
    let text = fgd.mcp(project.root()).answer("changes", json!({}));
    let lead =
        "2 broken\n- shop/pricing.py was moved to shop/money.py\nshop/cart.py\n  1 (top level)";
    assert!(
        text.contains(lead) && !text.contains("moved from"),
        "{text}"
    );
}
