//! `fgd export --format code-review-graph`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{connect, entry, registry};
use crate::history::rows;
use crate::support::{Fgd, Project};

const EXPORT: [&str; 3] = ["export", "--format", "code-review-graph"];

#[test]
fn an_export_has_the_registrys_shape_and_is_found_by_search_concepts() {
    let project = Project::from_fixture(
        "//- cart.py\nclass Priced: ...\n\
         class Cart(Priced):\n    def total(self):\n        return 'source text'\n\
         def twice(): ...\ndef twice(): ...\n//- test_cart.py\nfrom cart import Cart\n\
         def test_total(cart: Cart):\n    cart.total()\n",
    );
    project.commit("first");
    let fgd = Fgd::new();
    let run = fgd.try_run_in(project.root(), &EXPORT);
    assert!(
        run.stderr.contains("train models")
            && !run.stdout.contains("source text")
            && !run.stdout.contains(project.root_str()),
        "{run:?}"
    );

    let graph: Value = serde_json::from_str(&run.stdout).unwrap();
    let nodes = [
        "1 File cart.py",
        "2 Class cart.py::Priced",
        "3 Class cart.py::Cart",
        "4 Function cart.py::Cart.total",
        "5 Function cart.py::twice",
        "6 Function cart.py::twice#2",
        "7 File test_cart.py",
        "8 Test test_cart.py::test_total",
    ];
    assert_eq!(
        rows(&graph["nodes"], &["id", "kind", "qualified_name"]),
        nodes
    );
    let edges = BTreeSet::from_iter(rows(&graph["edges"], &["source", "kind", "target"]));
    for edge in [
        "cart.py::Cart INHERITS cart.py::Priced",
        "cart.py::Cart CONTAINS cart.py::Cart.total",
        "test_cart.py IMPORTS_FROM cart.py",
        "test_cart.py::test_total CALLS cart.py::Cart.total",
        "test_cart.py::test_total REFERENCES cart.py::Cart",
        "cart.py::Cart.total TESTED_BY test_cart.py::test_total",
    ] {
        assert!(edges.contains(edge), "{edge} in {edges:?}");
    }
    let stats = json!({"total_nodes": 8, "total_edges": 11, "files_count": 2, "languages": ["python"],
        "nodes_by_kind": {"Class": 2, "File": 2, "Function": 3, "Test": 1},
        "edges_by_kind": {"CALLS": 1, "CONTAINS": 6, "IMPORTS_FROM": 1, "INHERITS": 1, "REFERENCES": 1, "TESTED_BY": 1}});
    assert_eq!((&graph["stats"], edges.len()), (&stats, 11));
    assert_eq!(
        (&graph["metadata"]["commit"], graph["metadata"].get("tool")),
        (&json!(project.git(&["rev-parse", "HEAD"]).trim()), None)
    );

    project.write("graph.json", &run.stdout);
    project.write(
        "registry.json",
        registry(&[entry(
            "me/shop",
            "code-review-graph@1",
            "graph.json",
            json!({}),
        )]),
    );
    let found = connect(&fgd, &project, project.root_str(), "json")
        .json("search_concepts", json!({"query": "total"}));
    assert_eq!(
        rows(&found["results"][0]["hits"], &["name", "file", "line"]),
        ["total cart.py 3", "test_total test_cart.py 2"]
    );
}

#[test]
fn a_graph_past_a_limit_is_refused_before_a_byte_is_written() {
    let fgd = Fgd::new();
    let project = Project::new(&[("a.py", &format!("def {}(): ...\n", "n".repeat(5000)))]);
    let run = fgd.try_run_in(project.root(), &EXPORT);
    assert!(
        run.code != Some(0)
            && run.stdout.is_empty()
            && run.stderr.contains("the registry takes at most 4096"),
        "{run:?}"
    );
}
