use fgd_facts::UseKind;
use fgd_fixture::{graph_of, outline};

use super::LANGUAGES;

#[test]
fn outline_lists_definitions_and_leaves_out_locals_and_callbacks() {
    let source = "//- app.ts
export const LIMIT = 1, routes = { home: '/', open() {} };
@sealed
export class Cart {
  static empty = () => {};
  constructor(readonly owner: string) {}
  @logged
  total(): number {
    const rate = 1, round = () => {};
    return watch({ next: () => {} });
  }
}
interface Priced { price(): number }
export default function () {}
";
    let expected = [
        "variable LIMIT 1-1",
        "variable routes 1-1",
        "field routes.home 1-1",
        "method routes.open 1-1",
        "class Cart 2-11",
        "method Cart.empty 4-4",
        "constructor Cart.constructor 5-5",
        "field Cart.owner 5-5",
        "method Cart.total 6-10",
        "function Cart.total.round 8-8",
        "interface Priced 12-12",
        "method Priced.price 12-12",
        "function default 13-13",
    ];
    assert_eq!(outline(&graph_of(LANGUAGES, source), "app.ts"), expected);
}

#[test]
fn calls_inside_a_test_belong_to_a_symbol_named_by_its_title() {
    let source = "//- check.js
function total() {}
describe('cart', () => {
  it.each([1])('sums %i', (n) => { total(); });
});
pattern.test('no test', () => total());
";
    let graph = graph_of(LANGUAGES, source);
    assert_eq!(
        outline(&graph, "check.js"),
        [
            "function total 1-1",
            "function cart 2-4 test",
            "function cart.sums %i 3-3 test"
        ]
    );
    let file = graph.file("check.js").unwrap();
    let callers = file.symbols().next().unwrap().incoming();
    assert_eq!(
        callers
            .iter()
            .map(|edge| edge.site.owner().name())
            .collect::<Vec<_>>(),
        ["sums %i", "check"]
    );
}

#[test]
fn imports_for_types_are_kept_apart_from_those_that_run() {
    let source = "//- a.ts
export class A {}
//- b.ts
import type { A } from './a';
import { type A as Again } from './a';
export type * from './a';
import { A as Erased } from './a';
import { A as Kept } from './a';
const kept: Erased = new Kept();
import './a';
const later = () => import('./a');
";
    let graph = graph_of(LANGUAGES, source);
    let kinds: Vec<_> = graph
        .file("b.ts")
        .unwrap()
        .imports()
        .iter()
        .map(|import| import.site.kind())
        .collect();
    assert_eq!(
        kinds,
        [[UseKind::TypeImport; 4].as_slice(), &[UseKind::Import; 3]].concat()
    );
}

#[test]
fn long_chains_and_deep_nesting_are_lowered_to_their_end() {
    let chains = [
        format!("a{};", ".b()".repeat(5000)),
        format!("x = {}1;", "a && ".repeat(5000)),
        format!("x = {}{};", "{a:".repeat(2000) + "1", "}".repeat(2000)),
        format!("/** @type {{{}}} */ let x;", "Array<(".repeat(5000)),
    ];
    for chain in chains {
        let graph = graph_of(
            LANGUAGES,
            &format!("//- a.js\n{chain}\nfunction last() {{}}"),
        );
        assert_eq!(outline(&graph, "a.js").last().unwrap(), "function last 2-2");
    }
}

#[test]
fn a_method_of_a_literal_implements_the_member_that_its_key_names() {
    let source = "//- player.ts
interface Player { mute(): void }
interface Chat { mute(): void }
export const player: Player = { mute() {} };
";
    let graph = graph_of(LANGUAGES, source);
    let method = graph.file("player.ts").unwrap().symbols().last().unwrap();
    let implemented = method.overridden().into_iter();
    let names: Vec<_> = implemented.map(|member| member.qualified_name()).collect();
    assert_eq!(names, ["Player.mute"]);
}
