//! A seeded property test: whatever is given as a symbol, a path, an anchor or a query, no tool
//! panics.

use serde_json::json;

use crate::support::{Fgd, Project};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "total", "Cart", "checkout", "shop", "cart.py", "app.py", "shop/cart.py", "project", "symbol:", "file:", "operator",
    ".", "::", ":", "#", "/", "\\", "->", "-", "(", ")", "<", ">", "[", "]", "*", ",", " ", "\"", "\n", "\0", "é", "购",
    "İ", "0", "2", "4294967296", "99999999999999999999",
];

const PARAMETERS: [(&str, &str); 11] = [
    ("references", "symbol"),
    ("symbol_info", "symbol"),
    ("call_graph", "symbol"),
    ("call_graph", "to"),
    ("impact_analysis", "symbol"),
    ("read_code", "target"),
    ("file_deps", "path"),
    ("code_search", "query"),
    ("fast_context_search", "query"),
    ("recall", "anchor"),
    ("recall", "query"),
];

#[test]
fn jumbled_names_and_extreme_numbers_are_answered_or_refused() {
    let fgd = Fgd::new();
    let project = Project::shop();
    project.append(
        "shop/cart.py",
        "\nclass Cart:\n    def total(self):\n        return total()\n",
    );
    let mut mcp = fgd.mcp(project.root());
    mcp.answer(
        "remember",
        json!({"anchor": "Cart.total", "body": "in cents"}),
    );
    let tools = mcp.tools();
    let mut random = fastrand::Rng::with_seed(1);
    let mut answered = 0;
    for _ in 0..fgd_fixture::fuzz_rounds(600) {
        let (tool, parameter) = random.choice(PARAMETERS).unwrap();
        let mut arguments = if parameter == "to" {
            json!({"symbol": "checkout"})
        } else {
            json!({})
        };
        arguments[parameter] = (0..random.usize(1..6))
            .map(|_| *random.choice(PIECES).unwrap())
            .collect::<String>()
            .into();
        let schema = &tools.iter().find(|listed| listed["name"] == tool).unwrap()["inputSchema"];
        for (name, _) in schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, it)| it["type"] == "integer")
        {
            if random.u8(..4) == 0 {
                arguments[name] = random.choice([0, 1, 2, u32::MAX.into(), i64::MAX]).into();
            }
        }
        let reply = mcp.call(tool, arguments.clone());
        assert!(
            !reply.text.contains("fault of its own") && !reply.text.is_empty(),
            "{tool} {arguments}: {reply:?}"
        );
        answered += usize::from(!reply.is_error);
    }
    assert!(
        answered > 0 && fgd.log().matches("listens on").count() == 1,
        "{}",
        fgd.log()
    );
}
