use super::check;

#[test]
fn commonjs_exports_of_every_form() {
    check(
        r#"
//- whole.js
module.exports = function log() {};
module.exports.level = () => {};
//- listed.js
function join() {}
module.exports = { join, split() {}, nested: require("./assigned") };
//- assigned.js
const join = () => {};
module.exports.join = join;
exports.tools = {};
exports.tools.flatten = function () {};
exports.both = () => exports.join();      // -> join
//- chained.js
var app = (exports = module.exports = {});
app.listen = function () { this.start(); };   // -> app.start
app.start = function () {};
//- main.js
const log = require("./whole");
const { join, split: cut, nested } = require("./listed");
const flatten = require("./assigned").tools.flatten;
const fs = require("node:fs");
log();                            // -> whole.js log
log.level();                      // -> whole.js level
join();                           // -> listed.js join
cut();                            // -> listed.js split
nested.join();                    // -> assigned.js join
flatten();                        // -> assigned.js tools.flatten
require("./chained").listen();    // -> chained.js app.listen
fs.join();                        // -> external
//- module.mjs
import log from "./whole.js";
import assigned from "./assigned.js";
log();                            // -> whole.js log
assigned.both();                  // -> assigned.js both
(await import("./listed.js")).split();   // -> listed.js split
"#,
    );
}

#[test]
fn jsdoc_types() {
    check(
        r#"
//- cart.js
class Cart { total() {} }
module.exports = Cart;
//- invoice.js
exports.Invoice = class Invoice { total() {} };
//- types.js
/** @typedef {import("./cart")} Cart */
/** @import { Invoice as Bill } from "./invoice" */
/**
 * @typedef {object} Order
 * @property {Cart} cart what was chosen
 * @property {Map<string,
 *   Bill>=} bills
 */
/**
 * @template T
 * @callback Visit
 * @param {Error | null} error
 * @param {T} value
 */
/**
 * @template T
 * @param {T[]} items
 * @param {Visit<T>} visit
 * @returns {T}
 */
function first(items, visit) {}
/**
 * @param {Order} order
 * @param {object} options
 * @param {?Bill} options.bill
 * @param {function(Cart): Bill} charge
 * @param {...Cart} more
 */
function run({ cart, bills }, options, charge, ...more) {
  cart.total();                                   // -> cart.js Cart.total
  bills.get("").total();                          // -> external; invoice.js Invoice.total
  options.bill.total();                           // -> invoice.js Invoice.total
  charge(cart).total();                           // -> value; invoice.js Invoice.total
  first(more, (error, one) => one.total());       // -> first; cart.js Cart.total
  /** @type {Bill} */ (options.other).total();    // -> invoice.js Invoice.total
  /** @type {{ open: (id: string) => Cart }} */
  const shop = options.shop;
  shop.open("").total();                          // -> value; cart.js Cart.total
}
/** @template T */
class Box { constructor() { /** @type {T} */ this.item = null; } }
/** @extends {Box<Cart>} */
class CartBox extends Box { sum() { this.item.total(); } }   // -> cart.js Cart.total
"#,
    );
}

#[test]
fn constructor_functions_and_prototypes() {
    check(
        r#"
//- shape.js
function Shape() { this.origin = new Point(); }   // -> Point
Shape.prototype.area = function () { this.origin.move(); };   // -> Point.move
Shape.unit = function () { return new this(); };
Shape.area = function () {};
Shape.prototype[Symbol.iterator] = function () { this.area(); };   // -> Shape.area:2
function Point() {}
Point.prototype = { move: function () {} };
var proto = Shape.prototype;
proto.scale = function () {};
module.exports = Shape;
//- more.js
var Shape = require("./shape");
Shape.prototype.draw = function () { this.area(); };   // -> shape.js Shape.area
//- circle.js
var Shape = require("./shape"), util = require("util");
function Circle() {}
util.inherits(Circle, Shape);                     // -> external
function Ring() {}
Ring.prototype = Object.create(Circle.prototype);
Object.assign(Ring.prototype, { area() {} });
Circle.prototype.grow = function () { this.scale(); };   // -> shape.js Shape.scale
new Ring().area();                                // -> Ring; Ring.area
new Ring().grow();                                // -> Ring; Circle.grow
new Circle().draw();                              // -> Circle; more.js draw
Shape.unit().area();                              // -> shape.js Shape.unit; shape.js Shape.area
"#,
    );
}

#[test]
fn types_that_assignments_give() {
    check(
        r#"
//- cart.js
class Cart { total() {} }
module.exports = Cart;
//- invoice.js
exports.Invoice = class Invoice { total() {} };
//- app.js
const Cart = require("./cart"), { Invoice } = require("./invoice");
class Till {
  constructor() {
    this.cart = null;
    this.paid = [];
    this.ring = this.ring.bind(this);           // -> external
  }
  open() { this.cart = new Cart(); }            // -> cart.js Cart
  pay() { this.paid.push(new Invoice()); }      // -> external; invoice.js Invoice
  ring() {
    this.cart.total();                          // -> cart.js Cart.total
    this.paid[0].total();                       // -> invoice.js Invoice.total
    this.ring();                                // -> Till.ring
    this.constructor.reset();                   // -> Till.reset
    let current;
    current = new Cart();                       // -> cart.js Cart
    current.total();                            // -> cart.js Cart.total
    current = new Invoice();                    // -> invoice.js Invoice
    current.total();                            // -> invoice.js Invoice.total
  }
}
Till.reset = () => {};
"#,
    );
}

#[test]
fn functions_with_properties_and_spread_objects() {
    check(
        r#"
//- app.js
function request() {}
request.get = function () {};
function make() {
  const step = () => {};
  step.once = () => {};
  return step;
}
const base = { get() {}, put() {} };
const api = Object.freeze({ ...base, put() {} });
request();          // -> request
request.get();      // -> request.get
make().once();      // -> make; make.once
api.get();          // -> base.get
api.put();          // -> api.put
"#,
    );
}

#[test]
fn reserved_words_name_exports_and_a_polyfill_replaces_nothing() {
    check(
        r#"
//- make.js
function declaration() {}
function branch() {}
export { declaration as var, branch as if };
Array.prototype.includes = function () {};
Array.prototype.last = function () {};
//- main.js
import * as make from "./make.js";
import { if as branch } from "./make.js";
make.var();        // -> make.js declaration
branch();          // -> make.js branch
[1].includes(1);   // -> external
[1].last();        // -> make.js last
"#,
    );
}

#[test]
fn a_symbol_names_a_field() {
    check(
        r#"
//- pool.js
const kLine = Symbol("line");             // -> external
class Line { close() {} }
class Pool {
  constructor(name) {
    this[kLine] = new Line();             // -> Line
    this[name] = new Line();              // -> Line
  }
  close(name) {
    this[kLine].close();                  // -> Line.close
    this[name].close();                   // -> ?
  }
}
"#,
    );
}
