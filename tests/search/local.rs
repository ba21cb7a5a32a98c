use serde_json::{Value, json};

use super::server::{Response, Server};
use super::{assert_has, assert_no_secret, hits, search, search_with, shop};
use crate::support::Fgd;

#[test]
fn a_question_gives_whole_definitions_with_symbols_and_keywords_that_match() {
    let fgd = Fgd::new();
    let project = shop();
    let answer = search(&mut fgd.mcp(project.root()), "how is tax rounded to cents");
    assert_eq!(hits(&project, &answer)[0], "shop/pricing.py (L3-6)");
    assert_has(
        &answer,
        "4 add_tax  \"\"\"Applies value added tax and rounds to cents.",
    );
    assert!(
        answer.starts_with("Found 4 files.\n") && !answer.contains("[config]"),
        "{answer}"
    );

    let mut mcp = fgd.mcp_with(project.root(), &[("FASTGRAPH_FORMAT", "json")]);
    let answer: Value =
        serde_json::from_str(&search(&mut mcp, "how is tax rounded to cents")).unwrap();
    assert_eq!(answer["keywords"][0], "add_tax");
}

#[test]
fn tests_and_docs_come_first_only_when_asked_for() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    for (query, first) in [
        ("tax rounded to cents", "shop/pricing.py"),
        ("tests for tax rounded to cents", "tests/test_pricing.py"),
        ("docs on tax rounded to cents", "docs/pricing.md"),
        ("db replicas", "deploy/database.yml"),
    ] {
        assert_has(&hits(&project, &search(&mut mcp, query))[0], first);
    }
}

#[test]
fn chinese_an_error_message_and_a_stack_trace_are_good_queries() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    let trace = "Traceback (most recent call last):\n  File \
         \"/opt/site-packages/shop/cart.py\", line 8\nTypeError: tax";
    for (query, first) in [
        ("怎么清空购物车", "shop/cart.py (L11-13)"),
        ("RuntimeError: card was declined", "shop/gateway.py (L3-4)"),
        (trace, "shop/cart.py (L6-9)"),
    ] {
        assert_eq!(hits(&project, &search(&mut mcp, query))[0], first);
    }
}

#[test]
fn a_title_gives_the_same_first_file_inside_a_whole_report() {
    let fgd = Fgd::new();
    let project = shop();
    let report = "Tax is not rounded to cents\n\n### Checklist\n- [x] I read the docs on the cart\n\n\
         ### Steps to reproduce\nRun the tests for the gateway, with the database example.";
    let answer = search(&mut fgd.mcp(project.root()), report);
    assert_eq!(hits(&project, &answer)[0], "shop/pricing.py (L3-6)");
    assert!(!answer.contains("No file searched has"), "{answer}");
}

#[test]
fn a_guessed_name_finds_code_in_other_words_and_a_wrong_guess_changes_nothing() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    let mut ask =
        |query, names: &[&str]| search_with(&mut mcp, json!({"query": query, "names": names}));
    let answer = ask("bill someone's visa", &["PaymentProcessor", "charge"]);
    assert_eq!(hits(&project, &answer)[0], "shop/gateway.py (L3-4)");
    assert_eq!(
        ask("tax rounded", &["VatEngine", "", "levy_duty"]),
        ask("tax rounded", &[])
    );
}

#[test]
fn a_half_typed_name_finds_the_file_that_defines_it() {
    let fgd = Fgd::new();
    let project = shop();
    let answer = search(&mut fgd.mcp(project.root()), "char");
    assert_eq!(hits(&project, &answer), ["shop/gateway.py (L3-4)"]);
}

#[test]
fn the_best_file_is_found_among_hundreds_that_share_its_words() {
    let fgd = Fgd::new();
    let project = shop();
    for number in 0..300 {
        project.write(&format!("a/m{number}.py"), "# coupon\n");
    }
    project.write(
        "z/offers.py",
        "def coupon():\n    'A coupon that has expired.'\n",
    );
    let mut mcp = fgd.mcp(project.root());
    for query in ["coupons", "expired coupons"] {
        assert_eq!(
            hits(&project, &search(&mut mcp, query))[0],
            "z/offers.py (L1-2)"
        );
    }
}

#[test]
fn when_nothing_fits_the_answer_says_so() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    assert_has(
        &search(&mut mcp, "zeppelin mooring"),
        "No files found.\nNo file searched has: zeppelin, mooring",
    );
    assert_has(
        &search(&mut mcp, "zeppelin mooring tax"),
        "each with only a part of the question",
    );
    for query in ["", "how is the", "?! ("] {
        assert!(search(&mut mcp, query).starts_with("No files found."));
    }
}

#[test]
fn exclusions_a_subfolder_and_a_limit_narrow_the_answer() {
    let fgd = Fgd::new();
    let project = shop();
    project.commit("start");
    let mut mcp = fgd.mcp(project.root());
    let answer = search_with(
        &mut mcp,
        json!({"query": "tax", "exclude_paths": ["tests", "*.md", "shop/pric*"]}),
    );
    assert_eq!(hits(&project, &answer).len(), 1, "{answer}");
    assert_has(&answer, "cart.py");
    let narrowed = search_with(
        &mut mcp,
        json!({"query": "tax", "project_path": project.path("docs")}),
    );
    assert_eq!(hits(&project, &narrowed), ["docs/pricing.md (L1-3)"]);
    assert_eq!(
        hits(
            &project,
            &search_with(&mut mcp, json!({"query": "tax", "max_results": 2}))
        )
        .len(),
        2
    );
    assert_has(
        &mcp.error(
            "fast_context_search",
            json!({"query": "tax", "exclude_paths": ["[a"]}),
        ),
        "exclude_paths",
    );
}

#[test]
fn generated_minified_lock_and_translation_files_are_left_out() {
    let fgd = Fgd::new();
    let project = shop();
    project.write(
        "shop/wire_pb2.py",
        "# Generated by protoc. DO NOT EDIT!\ndef zeppelin(): ...\n",
    );
    project.write("web/bundle.js", "zeppelin();".repeat(500));
    for path in [
        "web/app.min.js",
        "package-lock.json",
        "Cargo.lock",
        "locale/de.po",
        "web/locales/de.json",
    ] {
        project.write(path, "zeppelin\n");
    }
    project.write("tools/fly.zig", "fn zeppelin() void {}\n");
    assert_eq!(
        hits(&project, &search(&mut fgd.mcp(project.root()), "zeppelin")),
        ["tools/fly.zig (L1-1)"]
    );
}

#[test]
fn a_search_sees_the_edit_before_it_and_survives_a_restart() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    assert_eq!(hits(&project, &search(&mut mcp, "coupon")), [""; 0]);
    project.append(
        "shop/pricing.py",
        "\ndef redeem_coupon(code):\n    return code\n",
    );
    project.remove("shop/gateway.py");
    let answer = search(&mut mcp, "coupon declined");
    assert_eq!(hits(&project, &answer), ["shop/pricing.py (L8-9)"]);
    fgd.stop();
    assert_eq!(
        search(&mut fgd.mcp(project.root()), "coupon declined"),
        answer
    );
}

#[test]
fn credentials_are_masked_in_excerpts_and_signatures_and_never_logged() {
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = fgd.mcp(project.root());
    for (tool, arguments, masked) in [
        (
            "fast_context_search",
            json!({"query": "yaml password"}),
            "password: ***",
        ),
        (
            "fast_context_search",
            json!({"query": "api token in code"}),
            "API_TOKEN = \"***\"",
        ),
        ("code_search", json!({"query": "password"}), "password: ***"),
        (
            "read_code",
            json!({"target": "deploy/database.yml"}),
            "password: ***",
        ),
        ("code_search", json!({"query": "API_TOKEN"}), "API_TOKEN"),
        (
            "symbol_info",
            json!({"symbol": "charge"}),
            "password=\"***\"",
        ),
    ] {
        let answer = mcp.answer(tool, arguments);
        assert_has(&answer, masked);
        assert_no_secret(&answer);
    }
    assert_no_secret(&fgd.log());
}

#[test]
fn no_file_in_a_project_can_turn_a_model_on() {
    let fgd = Fgd::new();
    let project = shop();
    let server = Server::start(|_, _| Response::status(500, ""));
    let config = format!(
        "[search]\nbackend = \"openai\"\nmodel = \"m\"\nbase_url = \"{}\"\n",
        server.url
    );
    for path in [
        "config.toml",
        "fgd.toml",
        ".fgd/config.toml",
        ".fastgraph/config.toml",
    ] {
        project.write(path, &config);
    }
    project.write(".env", "FC_BACKEND=openai\n");
    let mut mcp = fgd.mcp_with(
        project.root(),
        &[("FC_BASE_URL", &server.url), ("FC_MODEL", "m")],
    );
    assert_has(&search(&mut mcp, "tax"), "pricing.py");
    assert!(
        !mcp.tool_names()
            .contains(&"extract_windsurf_key".to_owned())
    );
    assert_eq!(server.requests().len(), 0);
}
