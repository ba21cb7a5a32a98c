//! Long chains and cycles end in an answer. `bench/scale` measures what they cost.

use super::*;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_long_file_gives_every_step_of_a_call_chain_and_every_override() {
    let chain = numbered(2000, |number| {
        format!("def f{}():\n    f{number}()\n", number + 1)
    });
    let classes = numbered(400, |number| {
        format!(
            "class T{}(T{number}):\n    def run(self): pass\n",
            number + 1
        )
    });
    let text = format!("def f0(): pass\n{chain}class T0:\n    def run(self): pass\n{classes}");
    let fgd = Fgd::new();
    let project = Project::new(&[("long.py", &text)]);
    let mut mcp = connect(&fgd, project.root());
    for (symbol, direction) in [("f2000", "out"), ("f0", "in")] {
        let answer = mcp.json(
            "call_graph",
            json!({"symbol": symbol, "direction": direction, "depth": 5000}),
        );
        assert_eq!(answer["total"], 2000, "{direction}");
    }
    let overrides = mcp.json("impact_analysis", json!({"symbol": "T100.run"}));
    assert_eq!(overrides["totals"]["overridden_by"], 300);
}

#[test]
fn cyclic_imports_inheritance_and_aliases_terminate_and_prove_nothing_false() {
    let project = Project::from_fixture(
        "
//- a.py
from b import *
class A(B): pass
def real(): pass
//- b.py
from a import *
class B(A): pass
X = Y
Y = X
def use():
    real(); absent(); B().absent(); X()
//- a.ts
export * from './b';
export type P = Q;
export class A extends B {}
export function real() {}
//- b.ts
export * from './a';
import { A, P, absent, real } from './b';
export type Q = P;
export class B extends A {}
function use(q: Q, b: B) { real(); absent(); q.absent(); b.absent(); }
//- tsconfig.json
{\"extends\": \"./tsconfig.json\"}
//- src/lib.rs
mod a { pub use super::b::*; pub type P = Q; pub trait A: B {} pub fn real() {} }
mod b { pub use super::a::*; pub type Q = P; pub trait B: A {} }
fn run(q: b::Q, t: &dyn b::B) { b::real(); b::absent(); q.absent(); t.absent(); }
//- A.java
class A extends B { void real() {} }
class B extends A { void use() { real(); absent(); } }
//- a.hpp
#include \"b.hpp\"
using P = Q;
struct A : B {};
void real() {}
//- b.hpp
#include \"a.hpp\"
using Q = P;
struct B : A {};
void use(Q q, B b) { real(); q.absent(); b.absent(); }
",
    );
    let fgd = Fgd::new();
    let calls = exported_calls(&fgd, project.root());
    assert_eq!(
        calls
            .lines()
            .filter(|call| call.contains("\"real\"") && call.contains("resolved"))
            .count(),
        5,
        "{calls}"
    );
    assert!(!calls.contains("absent"), "{calls}");
    let mut mcp = connect(&fgd, project.root());
    for tool in ["symbol_info", "impact_analysis", "call_graph"] {
        assert_eq!(
            mcp.json(tool, json!({"symbol": "A"}))["root"],
            project.root_str()
        );
    }
    assert_eq!(
        mcp.json("module_cycles", json!({}))["cycles"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}
