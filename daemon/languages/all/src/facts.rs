//! What every language records beyond calls: forms of uses, lexemes, literals and annotations.

use fgd_facts::{DeclId, Expr, ExprId, Facts, Token};
use fgd_fixture::{Languages, check_calls, occurrences, unaccounted_words};

use crate::ALL;

fn lower(extension: &str, source: &str) -> Facts {
    let (language, _) = Languages(ALL).of(&format!("file.{extension}")).unwrap();
    language.lower(source, extension).unwrap()
}

#[track_caller]
fn check_word(extension: &str, source: &str, word: &str, expected: &[&str]) {
    assert_eq!(
        occurrences(&lower(extension, source), source, word),
        expected
    );
}

/// An expression as frameworks see it.
fn show(facts: &Facts, expr: ExprId) -> String {
    let list =
        |items: &[ExprId]| Vec::from_iter(items.iter().map(|&item| show(facts, item))).join(", ");
    match facts[expr] {
        Expr::Text { text, .. } => format!("{:?}", facts.text(text)),
        Expr::Template { parts, .. } => format!("join({})", list(facts.list(parts))),
        Expr::Tuple(_) | Expr::Collection { .. } => format!("[{}]", list(facts.items(expr))),
        Expr::Named { name, value } => format!("{}={}", facts.text(name), show(facts, value)),
        Expr::Call { callee, args } => {
            format!("{}({})", show(facts, callee), list(facts.list(args)))
        }
        Expr::Either(first, _) => show(facts, first),
        Expr::Spread => "...".into(),
        _ => {
            let entries = facts
                .entries(expr)
                .map(|(key, value)| format!("{{{key}={}}}", show(facts, value)));
            entries.chain([facts.last_name(expr).into()]).collect()
        }
    }
}

#[test]
fn python_says_what_each_occurrence_of_a_name_is() {
    let source = r#"__all__ = ["total"]
total = 0  # total
def add(cart):
    """The total."""
    global total
    total += cart.total
    cart.total = Cart(total="total")
    return [total for total in cart], f"{total}"
"#;
    let expected = [
        "1: value Read InString",
        "2: declaration",
        "2: Comment",
        "4: Doc",
        "5: value Read Plain",
        "6: value ReadWrite Plain",
        "6: value Read Plain",
        "7: value Write Plain",
        "7: value Write Keyword",
        "7: String",
        "8: Local",
        "8: Local",
        "8: value Read Plain",
    ];
    check_word("py", source, "total", &expected);
}

#[test]
fn typescript_says_what_each_occurrence_of_a_name_is() {
    let source = r#"import { sum as Total } from "./Total";
send({ Total }, { Total: 1 }, cart["Total"]);
const page = <Total Total="Total">Total
</Total>;
function count(Total) { Total(); cart.Total++; }
"#;
    let expected = [
        "1: Alias",
        "1: ModulePath",
        "2: value Write ShorthandKey, value Read ShorthandValue",
        "2: value Write Key",
        "2: value Read InString",
        "3: call Read Plain",
        "3: value Write Key",
        "3: String",
        "3: String",
        "4: value Read ClosingTag",
        "5: Local",
        "5: Local",
        "5: value ReadWrite Plain",
    ];
    check_word("tsx", source, "Total", &expected);
}

#[test]
fn a_global_stays_a_use_where_it_is_narrowed() {
    let source = "def run():\n    if isinstance(STORE, Disk):\n        STORE.flush()\n";
    check_word(
        "py",
        source,
        "STORE",
        &["2: value Read Plain", "3: value Read Plain"],
    );
}

#[test]
fn code_that_was_not_read_says_so() {
    check_word(
        "c",
        "#if 0\nint total;\n#endif\n#define ADD(n) total += n\n",
        "total",
        &["2: Inactive", "4: Unparsed"],
    );
    check_word(
        "vue",
        "<p>total</p>\n<script>let total</script>",
        "total",
        &["1: Template", "2: declaration"],
    );
    assert_eq!(lower("py", "x = 1").token_at(1), Token::Unknown);
}

#[test]
fn a_format_string_captures_names_that_no_argument_gives() {
    let source = r#"fn report() {
    println!("{LIMIT:?} {{LIMIT}} {:LIMIT$}", 1);
    println!("{LIMIT}", LIMIT = 1);
    open("{LIMIT}");
}"#;
    let captured = "2: value Read InString";
    check_word(
        "rs",
        source,
        "LIMIT",
        &[
            captured,
            "2: String",
            captured,
            "3: String",
            "3: Unparsed",
            "4: String",
        ],
    );
}

#[test]
fn every_language_tells_writes_from_reads() {
    for (extension, source) in [
        ("go", "package p; func f() { c.n = 1; c.n += c.n }"),
        ("rs", "fn f() { c.n = 1; c.n += c.n; }"),
        ("c", "void f() { c->n = 1; c->n += c->n; }"),
        ("java", "class A { void f() { c.n = 1; c.n += c.n; } }"),
        ("cs", "class A { void F() { c.n = 1; c.n += c.n; } }"),
        ("kt", "fun f() { c.n = 1; c.n += c.n }"),
        ("swift", "func f() { c.n = 1; c.n += c.n }"),
        ("php", "<?php $c->n = 1; $c->n += $c->n;"),
        ("rb", "class A; def f; @n = 1; @n += @n; end; end"),
    ] {
        let expected = [
            "1: value Write Plain",
            "1: value ReadWrite Plain",
            "1: value Read Plain",
        ];
        assert_eq!(
            occurrences(&lower(extension, source), source, "n"),
            expected,
            "{extension}"
        );
    }
}

#[test]
fn arguments_keep_their_strings_lists_and_maps() {
    for (extension, source, expected) in [
        (
            "py",
            r#"get(f"/items/{key}", tags=["a"], on={"k": run})"#,
            r#"get(join("/items/", key), tags=["a"], on=[k=run])"#,
        ),
        ("py", r#"get("no such item here")"#, "get()"),
        (
            "ts",
            "get(`/items/${key}`, { method: 'POST' }, '/a' + key)",
            r#"get(join("/items/", key), {method="POST"}, join("/a", key))"#,
        ),
        (
            "tsx",
            r#"<get path="/a" />; <Get path="/a" />"#,
            r#"Get(..., path="/a")"#,
        ),
        (
            "go",
            r#"package p; func f() { get("GET /a" + key, T{On: run}) }"#,
            r#"get(join("GET /a", key), [On=run])"#,
        ),
        (
            "rs",
            r##"fn f() { get(r#"/a"#, ["b"]); }"##,
            r#"get("/a", ["b"])"#,
        ),
        ("c", r#"void f() { get("/a"); }"#, r#"get("/a")"#),
        (
            "java",
            r#"class A { void f() { get("/a/" + key); } }"#,
            r#"get(join("/a/", key))"#,
        ),
        (
            "cs",
            r#"class A { void F() { get($"/a/{key}"); } }"#,
            r#"get(join("/a/", key))"#,
        ),
        (
            "kt",
            r#"fun f() { get("/a/${key}") }"#,
            r#"get(join("/a/", key))"#,
        ),
        (
            "swift",
            r#"func f() { get("/a", on: ["b"]) }"#,
            r#"get("/a", on=["b"])"#,
        ),
        (
            "php",
            "<?php get('/a', [Cart::class, 'show'], ['k' => 'v']);",
            r#"get("/a", [Cart, "show"], [k="v"])"#,
        ),
        (
            "rb",
            r##"get "/a/#{Key}", only: [:show]"##,
            r#"get(join("/a/", Key), ..., only=["show"])"#,
        ),
    ] {
        let facts = lower(extension, source);
        let call = facts
            .uses
            .iter()
            .find(|site| facts.text(site.name).eq_ignore_ascii_case("get"));
        assert_eq!(show(&facts, call.unwrap().expr), expected, "{extension}");
    }
}

#[test]
fn annotations_are_on_their_declarations_and_parameters() {
    for (extension, source, expected) in [
        (
            "py",
            "@get('/a')\ndef show(user: Annotated[U, Depends(load)]): ...",
            r#"show: get("/a"); user: Depends(load)"#,
        ),
        (
            "ts",
            "@Root() class A { @Get('/a') show(@Param('id') key) {} }",
            r#"A: Root(); show: Get("/a"); key: Param("id")"#,
        ),
        (
            "java",
            r#"class A { @Get(path = {"/a"}) <T> T show(@Body T item) {} }"#,
            r#"show: Get(path=["/a"]); item: Body"#,
        ),
        (
            "kt",
            "@Get(path = [\"/a\"])\nfun show(@Body item: T) {}",
            r#"show: Get(path=["/a"]); item: Body"#,
        ),
        (
            "cs",
            r#"class A { [Get("/a", Name = "b")] void Show([Body] T item) {} }"#,
            r#"Show: GetAttribute("/a", Name="b"); item: BodyAttribute"#,
        ),
        (
            "php",
            "<?php class A { #[Get('/a')] function show(#[Body] $item) {} }",
            r#"show: Get("/a"); $item: Body"#,
        ),
        (
            "rs",
            r#"#[derive(Parser)] struct A { #[serde(default = "make")] n: u8 }"#,
            r#"A: Parser; n: serde(default="make")"#,
        ),
        (
            "swift",
            r#"struct A { @Stored("k") var n: Int }"#,
            r#"n: Stored("k")"#,
        ),
        (
            "go",
            "package p; type A struct { N int `json:n` }",
            r#"N: "json:n""#,
        ),
    ] {
        let facts = lower(extension, source);
        let shown = facts.annotations.iter().map(|annotation| {
            format!(
                "{}: {}",
                facts.text(facts[annotation.decl].name),
                show(&facts, annotation.expr)
            )
        });
        assert_eq!(Vec::from_iter(shown).join("; "), expected, "{extension}");
    }
}

#[test]
fn an_interface_keeps_what_types_its_declarations_and_drops_the_rest() {
    let source = "from db import connect
class Store:
    def __init__(self):
        scratch = prepare()
        self.link = connect()
    def size(self) -> int:
        return count()
";
    let (python, _) = Languages(ALL).of("file.py").unwrap();
    let facts = python.lower_interface(source, "py").unwrap();
    let name = |decl: DeclId| facts.text(facts[decl].name);
    let symbols: Vec<_> = facts
        .details
        .iter()
        .map(|detail| name(detail.decl))
        .collect();
    assert_eq!(symbols, ["", "Store", "__init__", "link", "size"]);
    assert_eq!(
        show(&facts, facts[facts.details[3].decl].value),
        "connect()"
    );
    assert_eq!(facts.uses.len(), 1);
    let stored = facts.to_bytes();
    for word in ["scratch", "prepare", "count"] {
        assert!(!String::from_utf8_lossy(&stored).contains(word), "{word}");
    }
    assert_eq!(Facts::from_bytes(&stored), Some(facts));
}

#[test]
fn keys_and_keywords_reach_the_members_that_they_set() {
    check_calls(
        Languages(ALL),
        r#"
//- menu.tsx
interface Decoy { label: string; items: string; port: number }
interface Item { label: string }
interface Menu { items: Item[]; server: { port: number } }
enum Kind { Link }
function Card(props: Item) {}
const menu: Menu = {
  items: [                    // ~> Menu.items
    { label: "Open" },        // ~> Item.label
  ],
  server: { port: 1 },        // ~> Menu.server.port
};
type Label = Item["label"];   // ~> Item.label
type Link = Kind.Link;        // ~> Kind.Link
<Card label="a"></Card>;      // -> Card ~> Item.label
//- shop.py
__all__ = ["Cart"]            # ~> Cart
class Refund:
    amount: int
class Cart:
    amount: int
Cart(amount=1)                # -> Cart ~> Cart.amount
//- Cart.kt
class Cart(val amount: Int)
val cart = Cart(amount = 1)   // -> Cart ~> Cart.amount
"#,
    );
}

#[test]
fn modern_syntax_parses() {
    for (extension, source) in [
        (
            "go",
            r#"package p; var a, b, c = new("x"), new(f(1)), new([]int)"#,
        ),
        (
            "tsx",
            r#"const a = <a href="?a=1&b">Terms & conditions, R&D</a>; type B = C & D;"#,
        ),
        ("jsx", r#"const a = <p>Terms & conditions {x && y}</p>;"#),
        (
            "ts",
            "export type * from 'a'; class B<in out T> {} let c: import('a').B<C>[] = f<typeof import('x')>();",
        ),
        ("py", "def f[T = int](): ..."),
        (
            "rs",
            r#"unsafe extern "C" { pub safe fn f(); safe static N: u8; }"#,
        ),
        (
            "cs",
            "static class E { extension(Cart cart) { public int Total => 1; } extension<T>(List<T>) { static void F() {} } }",
        ),
        (
            "cpp",
            "export module shop;\nimport std;\nexport int total() { return 1; }",
        ),
        (
            "c",
            "API int total(void) { list_for_each(item, items) { add(item); } return 0; }",
        ),
        ("kt", "class A { fun f() = 1 }"),
    ] {
        let facts = lower(extension, source);
        assert_eq!(facts.syntax_error, None, "{source}");
        assert_eq!(unaccounted_words(&facts, source), [], "{source}");
    }
}
