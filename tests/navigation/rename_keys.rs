//! `rename` where names pass through the keys of JavaScript's objects.

use serde_json::json;

use super::rename_plans::{check, check_including};
use super::{Session, assert_has, column};

#[test]
fn a_shorthand_key_keeps_its_name_and_so_do_the_uses_through_it() {
    check(
        "a.ts#run",
        "start",
        "//- a.ts
export function «run|start»() {}
export const api = { «run|run: start» };
export const copy = { ...api };
export default { «run|run: start» };
api.run(); copy.run(); later(api.run); «run|start»();
//- b.ts
import fallback, { api } from './a';
import * as all from './a';
export const { run } = api;
run(); fallback.run(); all.«run|start»(); all.api.run();
//- c.ts
import { run } from './b';
run();
",
    );
}

#[test]
fn a_constant_from_a_pattern_parts_from_its_key() {
    check(
        "b.ts#run",
        "start",
        "//- a.ts
export const tasks = { run() {} };
//- b.ts
import { tasks } from './a';
export const { «run|run: start» } = tasks;
«run|start»(); tasks.run();
//- c.ts
import { «run|start» } from './b';
«run|start»(); send({ «run|run: start» });
",
    );
    check(
        "a.ts#run",
        "start",
        "//- a.ts
export function «run|start»() {}
//- b.ts
import * as tasks from './a';
export const run = tasks.«run|start»;
run();
export async function lazily() {
  const { «run|start: run» } = await import('./a');
  run();
}
",
    );
}

#[test]
fn a_commonjs_export_follows_its_function_and_other_keys_do_not() {
    for export in [
        "module.exports = { «pay|settle» };",
        "module.exports = { «pay|settle»: «pay|settle» };",
        "exports.«pay|settle» = «pay|settle»;",
    ] {
        let fixture = format!(
            "//- till.js
function «pay|settle»() {{}}
send({{ «pay|pay: settle» }});
{export}
//- a.js
function main() {{
  const {{ «pay|settle» }} = require('./till');
  function inner() {{ «pay|settle»(); }}
}}
require('./till').«pay|settle»();
"
        );
        check("till.js#pay", "settle", &fixture);
    }
    check(
        "till.js#pay",
        "settle",
        "//- till.js
function «pay|settle»() {}
const till = { «pay|pay: settle» };
module.exports = till;
//- a.js
const { pay } = require('./till');
pay(); require('./till').pay();
",
    );
}

#[test]
fn a_method_of_an_exported_literal_takes_its_imports_along() {
    check(
        "till.js#pay",
        "settle",
        "//- till.js
module.exports = { «pay|settle»() {} };
//- a.mjs
import { «pay|settle» } from './till.js';
«pay|settle»();
",
    );
}

#[test]
fn a_shorthand_stays_when_both_of_its_names_change() {
    check(
        "Cart.tax",
        "levy",
        "//- a.ts
export class Cart {
  constructor(public «tax|levy»: number) { const copy: Cart = { «tax|levy» }; log({ «tax|tax: levy» }); }
}
",
    );
}

#[test]
fn a_shorthand_whose_key_is_not_proved_is_listed() {
    let mut session = Session::of(
        "//- a.ts
interface Item { price: number }
export function copy(anything) {
  const { price } = anything;
  return send({ price });
}
",
    );
    let arguments = json!({"symbol": "Item.price", "to": "cost"});
    let preview = session.json.json("rename", arguments);
    assert_eq!(
        column(&preview["unresolved"], "text"),
        ["const { price } = anything;", "return send({ price });"]
    );
}

const PLANS: &str = "//- a.ts
const PLANS = {
  free: { «seats|users»: 1 },
  team: { «seats|users»: 9 },
};
export const most = (plan: keyof typeof PLANS) => PLANS[plan].«seats|users»;
export const all = PLANS.team.«seats|users»;
";

#[test]
fn the_same_key_in_other_rows_is_listed_until_it_is_asked_for() {
    check_including("siblings", "free.seats", "users", PLANS);

    let mut session = Session::of(&PLANS.replace("«seats|users»", "seats"));
    let arguments = json!({"symbol": "free.seats", "to": "users", "apply": true});
    let refusal = session.text.error("rename", arguments);
    for part in ["team: { seats: 9 }", "PLANS.team.seats", "first 2 places"] {
        assert_has(&refusal, part);
    }
}

#[test]
fn the_cases_of_one_union_declare_one_key() {
    check(
        "a.ts:2",
        "form",
        "//- a.ts
type Shape =
  | { «kind|form»: 'dot' }
  | { «kind|form»: 'line' };
export const line: Shape = { «kind|form»: 'line' };
",
    );
}

#[test]
fn a_key_that_some_case_lacks_belongs_to_its_own_case() {
    check(
        "a.ts:4",
        "width",
        "//- a.ts
type Shape =
  | { kind: 'dot' }
  | { kind: 'line';
      «size|width»: number }
  | { size: number; kind: 'ring' };
export const line: Shape = { kind: 'line', «size|width»: 1 };
export const ring: Shape = { kind: 'ring', size: 1 };
",
    );
}

#[test]
fn a_type_and_a_value_of_one_name_change_together() {
    check(
        "a.ts:1",
        "Rank",
        "//- a.ts
export const «Role|Rank» = { Admin: 'admin' } as const;
export type «Role|Rank» = keyof typeof «Role|Rank»;
//- b.ts
import { «Role|Rank» } from './a';
export const admin: «Role|Rank» = «Role|Rank».Admin;
",
    );
}

#[test]
fn a_dollar_is_part_of_the_name() {
    let fixture = "//- a.ts
interface Range { «$head|first»: number; head: number }
export const read = (range: Range) => range.«$head|first» + range.head;
";
    check("Range.$head", "first", fixture);
}

#[test]
fn an_interface_that_a_type_may_meet_by_its_shape_is_listed_from_either_side() {
    let mut session = Session::of(
        "//- a.ts
interface Clock { now(): number }
interface Calendar { now(): Date; year(): number }
class Fake { now() { return 0 } }
",
    );
    for (symbol, line) in [("Fake.now", "interface Clock"), ("Clock.now", "class Fake")] {
        let preview = session
            .json
            .json("rename", json!({"symbol": symbol, "to": "time"}));
        let listed = column(&preview["unresolved"], "text");
        assert!(
            listed.len() == 1 && listed[0].starts_with(line),
            "{listed:?}"
        );
    }
}

#[test]
fn a_union_inside_an_intersection_has_siblings_too() {
    let fixture = "//- a.ts
interface One { «many|multiple»?: false }
interface Several { «many|multiple»: true }
export const read = (props: (One | Several) & { id: string }) => props.«many|multiple»;
";
    check_including("siblings", "One.many", "multiple", fixture);
}

#[test]
fn a_local_function_keeps_its_uses_after_it_is_given_properties() {
    check(
        "client.send",
        "post",
        "//- a.ts
export function client() {
  const «send|post» = () => {};
  «send|post».retries = 3;
  «send|post»();
  return { «send|send: post» };
}
",
    );
}

#[test]
fn a_pattern_that_is_assigned_to_reads_its_keys() {
    let fixture = "//- a.ts
interface Item { «price|cost»: number }
export function read(item: Item, price: number, other: number) {
  ({ «price|cost: price» } = item);
  ({ «price|cost»: other } = item);
}
";
    check("Item.price", "cost", fixture);
}

#[test]
fn a_private_method_takes_along_the_tests_that_reach_past_its_privacy() {
    let fixture = "//- a.ts
export class Mailer { private «sign|seal»() {} }
//- a.test.ts
import { Mailer } from './a';
new Mailer()['«sign|seal»']();
";
    check("Mailer.sign", "seal", fixture);
}
