use super::check;

#[test]
fn receivers_by_annotation_constructor_field_and_return() {
    check(
        r#"
//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- app.ts
import { Cart, Invoice } from "./shop";
class Till {
  spare = new Invoice();               // -> shop.ts Invoice
  constructor(private cart: Cart) {}
  get open() { return this.cart; }
  async load() { return this.spare; }
  async ring(anything: any, maybe?: Cart | null) {
    this.cart.total();                 // -> shop.ts Cart.total
    this.open.total();                 // -> shop.ts Cart.total
    (await this.load()).total();       // -> Till.load; shop.ts Invoice.total
    maybe?.total();                    // -> shop.ts Cart.total
    1 + maybe!.total();                // -> shop.ts Cart.total
    (anything as Invoice).total();     // -> shop.ts Invoice.total
    anything.total();                  // -> ?
    anything();                        // -> value
    console.log("");                   // -> external
  }
}
"#,
    );
}

#[test]
fn inheritance_super_and_the_static_side() {
    check(
        r#"
//- app.ts
class Base {
  constructor(name: string) {}
  read() {}
  chain(): this { return this; }
  static make() {}
}
class Middle extends Base {
  static read() {}
}
class Leaf extends Middle {
  constructor() { super("leaf"); }     // -> Base.constructor
  own() { super.read(); }              // -> Base.read
  static build() { this.make(); }      // -> Base.make
  #hidden() { this.#hidden(); }        // -> Leaf.#hidden
}
new Leaf().chain().own();              // -> Leaf; Base.chain; Leaf.own
new Leaf().read();                     // -> Leaf; Base.read
Leaf.read();                           // -> Middle.read
"#,
    );
}

#[test]
fn containers_loops_and_destructuring() {
    check(
        r#"
//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- app.ts
import { Cart, Invoice } from "./shop";
declare const key: unique symbol;
function each(carts: Cart[], byId: Map<string, Invoice>, named: Record<string, Cart>, held: { [key]: Invoice }) {
  for (const cart of carts) cart.total();              // -> shop.ts Cart.total
  for (const [, invoice] of byId) invoice.total();     // -> shop.ts Invoice.total
  carts.find((cart) => byId)?.total();                 // -> external; shop.ts Cart.total
  carts.map((cart) => byId.get("")).pop().total();     // -> external; external; external; shop.ts Invoice.total
  named.first.total();                                 // -> shop.ts Cart.total
  held[key].total();                                   // -> shop.ts Invoice.total
  const { pair: [cart, invoice] } = { pair: [carts[0], held[key]] };
  invoice.total();                                     // -> shop.ts Invoice.total
  Object.values(named)[0].total();                     // -> external; shop.ts Cart.total
}
"#,
    );
}

#[test]
fn generics_overloads_and_defaults() {
    check(
        r#"
//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- app.ts
import { Cart, Invoice } from "./shop";
class Box<in out T = Cart> { constructor(public item: T) {} }
function pick(what: string): Cart;
function pick(what: number): Invoice;
function pick(what: unknown) { return what; }
declare function unwrap<T>(options: { value: T }): T;
declare function load<T>(): Promise<T>;
const wrap: { <F>(body: F): F } = (body) => body;
wrap<(cart: Cart) => void>((cart) => cart.total());   // -> wrap; shop.ts Cart.total
async function run(plain: Box, cart: Cart, made: ReturnType<() => Invoice>, part: Box<Invoice>["item"]) {
  plain.item.total();                      // -> shop.ts Cart.total
  new Box(made).item.total();              // -> Box; shop.ts Invoice.total
  pick(1).total();                         // -> pick:5; shop.ts Invoice.total
  unwrap({ value: cart }).total();         // -> unwrap; shop.ts Cart.total
  (await load<Invoice>()).total();         // -> load; shop.ts Invoice.total
  part.total();                            // -> shop.ts Invoice.total
}
"#,
    );
}

#[test]
fn lambdas_take_types_from_every_kind_of_context() {
    check(
        r#"
//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- app.ts
import { Cart, Invoice } from "./shop";
type Visit = (cart: Cart) => void;
interface Stream<T> { pipe<U>(step: (source: Stream<T>) => Stream<U>): Stream<U>; last: T }
declare function map<A, B>(f: (value: A) => B): (source: Stream<A>) => Stream<B>;
declare function later(work: (this: Invoice) => void): void;
declare function visit(f: Visit): void;
declare const carts: Stream<Cart>, invoice: Invoice;
const direct: Visit = (cart) => cart.total();                           // -> shop.ts Cart.total
const curried: () => Visit = () => (cart) => cart.total();              // -> shop.ts Cart.total
const table: Record<string, Visit> = { a: (cart) => cart.total() };     // -> shop.ts Cart.total
const opened: () => Invoice = () => JSON.parse("");                     // -> external
opened().total();                                                       // -> opened; shop.ts Invoice.total
visit(invoice ? (cart) => cart.total() : direct);                       // -> visit; shop.ts Cart.total
later(function () { this.total(); });                                   // -> later; shop.ts Invoice.total
const mapped = carts.pipe(map((cart) => cart.total() && invoice));      // -> Stream.pipe; map; shop.ts Cart.total
mapped.last.total();                                                    // -> shop.ts Invoice.total
"#,
    );
}

#[test]
fn narrowing_by_class_guard_and_tag() {
    check(
        r#"
//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- app.ts
import { Cart, Invoice } from "./shop";
enum Kind { Paid, Due }
type Entry = { kind: Kind.Paid; item: Cart } | { kind: Kind.Due; item: Invoice };
interface Left { tag: "left"; run(): void }
interface Right { tag: "right"; run(): void }
declare function isInvoice(value: unknown): value is Invoice;
function run(value: unknown, holder: { value: unknown }, entry: Entry, side: Left | Right) {
  if (value instanceof Cart) value.total();                  // -> shop.ts Cart.total
  value.total();                                             // -> ?
  holder.value instanceof Invoice && holder.value.total();   // -> shop.ts Invoice.total
  if (side.tag === "right") side.run();                      // -> Right.run
  switch (entry.kind) {
    case Kind.Due: return entry.item.total();                // -> shop.ts Invoice.total
  }
  if (!isInvoice(value)) return;                             // -> isInvoice
  value.total();                                             // -> shop.ts Invoice.total
}
"#,
    );
}

#[test]
fn scopes_shadow_and_members_are_never_bare() {
    check(
        r#"
//- app.ts
function run() {}
namespace tools.inner {
  export function run() {}
  export const again = () => run();    // -> tools.inner.run
}
class Task {
  run() {}
  first = run();                       // -> run
}
const job = { run() {}, other: run() };  // -> run
declare namespace Make { type Options = {} }
function Make() {}
Make();                                // -> Make
function outer(items: Array<() => void>) {
  for (const run of items) run();      // -> value
  { const run = () => {}; run(); }     // -> outer.run
  run();                               // -> run
  hoisted();                           // -> outer.hoisted
  function hoisted() {}
}
tools.inner.run();                     // -> tools.inner.run
job.run();                             // -> job.run
"#,
    );
}

#[test]
fn a_constant_that_names_a_function_stands_for_it() {
    check(
        r#"
//- app.ts
class Schema { static create = () => new Schema(); check() {} }   // -> Schema
export const schema = Schema.create;
let replaceable = Schema.create;
function useCounter() {
  function increment() {}
  return { increment };
}
schema().check();        // -> Schema.create; Schema.check
replaceable();           // -> value
function view() {
  const { increment } = useCounter();   // -> useCounter
  increment();                          // -> useCounter.increment
}
"#,
    );
}

#[test]
fn syntax_that_the_grammar_lacks() {
    check(
        r#"
//- types.ts
export interface Both<
  // Covariant.
  out A,
> {
  <B>(first: B): A
  /** The other order. */
  <B>(first: B, second: B): A
}
export type Hint = `use \`this\``
export function after() {}
//- index.ts
export type * from "./types"
export { after } from "./types"
//- app.ts
import { after } from "./index"
class Cart { total() {} }
declare const both: import("./types").Both<Cart>
declare function actual<T>(): T
actual<typeof import("./types")>().after()   // -> actual; types.ts after
both(1, 2).total()     // -> value; Cart.total
after()                // -> types.ts after
"#,
    );
}

#[test]
fn jsx_tags_call_their_components() {
    check(
        r#"
//- app.tsx
import { useState } from "react";
class Cart { total() {} }
function Row(props: { onPick: (cart: Cart) => void }) { return <div />; }
const parts = { Head: () => null };
function div() {}
export function App() {
  const [cart] = useState(new Cart());             // -> external; Cart
  return (
    <div title={cart.total()}>                     {/* -> Cart.total */
    }<parts.Head></parts.Head>                     {/* -> parts.Head */
    }<Row onPick={(picked) => picked.total()} />   {/* -> Row; Cart.total */
    }</div>
  );
}
"#,
    );
}

#[test]
fn uses_that_are_no_calls() {
    check(
        r#"
//- defs.ts
export const LIMIT = 1;
export enum Color { Red }
export interface Shape { sides: number }
export const sizes = { small: 1 };
export function sealed(target: unknown) {}
//- app.ts
import { Color, LIMIT, sealed, sizes, type Shape } from "./defs";
const red = Color.Red;                      // ~> defs.ts Color.Red
const most = LIMIT + sizes.small;           // ~> defs.ts LIMIT; defs.ts sizes.small
const sides = (shape: Shape) => shape.sides;  // ~> defs.ts Shape; defs.ts Shape.sides
const callbacks = [sealed];                 // ~> defs.ts sealed
@sealed                                     // ~> defs.ts sealed
class Square implements Shape {}            // ~> defs.ts Shape
"#,
    );
}

#[test]
fn using_declares_a_variable_and_assert_narrows_one() {
    check(
        r#"
//- files.ts
class Lock { release() {} }
class Lease { release() {} }
async function run() {
  using lock = new Lock();           // -> Lock
  await using lease = new Lease();   // -> Lease
  lock.release();                    // -> Lock.release
  lease.release();                   // -> Lease.release
  for (using each of [lock]) each.release();   // -> Lock.release
}
function assert(holds: unknown, why: string): asserts holds {}
function end(held: Lock | Lease) {
  assert(held instanceof Lease, "lost");   // -> assert
  held.release();                    // -> Lease.release
}
"#,
    );
}

#[test]
fn a_failed_test_leaves_the_other_cases() {
    check(
        r#"
//- doors.ts
class Door { open() {} }
class Gate { open() {} }
function isDoor(way: unknown): way is Door { return true; }
class Wall {
  private readonly way;
  constructor(way: Door | Gate) { this.way = way; }
  pass(other: Door | Gate) {
    if (!(this.way instanceof Door)) this.way.open();   // -> Gate.open
    if (isDoor(other)) return;       // -> isDoor
    other.open();                    // -> Gate.open
  }
}
"#,
    );
}

#[test]
fn mapped_and_indexed_types_wait_for_their_type_arguments() {
    check(
        "//- boxes.ts
class Cart { total() {} }
class Invoice { total() {} }
interface Box<T> { content: T }
type Content<B extends Box<unknown>> = B['content'];
type Opened<T> = { [Key in keyof T]: Content<T[Key]> };
declare const opened: Opened<{ cart: Box<Cart>; invoice: Box<Invoice> }>;
opened.cart.total();     // -> Cart.total
opened.invoice.total();  // -> Invoice.total
",
    );
}

#[test]
fn global_blocks_in_several_files_add_to_one_window() {
    check(
        "//- bridge.ts
export interface Bridge { quit(): void }
declare global { interface Window { bridge: Bridge } }
//- build.ts
export {};
declare global { interface Window { build(): void } }
//- menu.ts
window.bridge.quit();  // -> bridge.ts Bridge.quit
window.build();        // -> build.ts Window.build
window.close();        // -> external
function framed(window: { build(): void }) {
  window.build();      // -> framed.build
}
",
    );
}

#[test]
fn a_namespace_that_marks_no_export_exports_everything() {
    check(
        "//- types.d.ts
export namespace Rule { interface Context { report(): void } }
//- rule.ts
import type { Rule } from './types';
declare const context: Rule.Context;
context.report();  // -> types.d.ts Rule.Context.report
",
    );
}

#[test]
fn keys_are_symbols_at_any_depth() {
    check(
        "//- plans.ts
const limits = { sizes: [{ most: 1 }] };
limits.sizes[0].most;     // ~> plans.ts limits.sizes.most
const plans = { free: { seats: 1 }, team: { seats: 9 } };
declare const chosen: string;
plans[chosen].seats;      // ~> plans.ts plans.team.seats
const menus = [{ items: [{ id: 1 }] }, { items: [{ id: 2, icon: 3 }] }];
for (const menu of menus)
  for (const item of menu.items)
    item.icon;            // ~> plans.ts menus.items.icon
",
    );
}

#[test]
fn the_tag_of_a_literal_picks_the_case_that_it_is_expected_to_be() {
    check(
        "//- shapes.ts
class Pen { draw() {} }
class Brush { draw() {} }
interface Circle { kind: 'circle'; tools: { paint(tool: Pen): void } }
interface Square { kind: 'square'; tools: { paint(tool: Brush): void } }
const paint = (shape: Circle | Square) => {};
paint({                   // -> paint
  kind: 'square',
  tools: true ? { paint: (tool) => tool.draw() } : null,  // -> Brush.draw
});
",
    );
}

#[test]
fn a_declared_global_is_a_member_of_global_this_and_a_static_this_uses_its_class() {
    check(
        "//- pool.ts
class Pool {
  static open() {}
  static reopen() {
    const self = this;   // ~> pool.ts Pool
  }
  drain() {}
}
class Queue { drain() {} }
declare global { var pool: Pool }
globalThis.pool.drain();   // -> Pool.drain
export {};
",
    );
}
