//! Types pass through the dependencies that are installed.

use serde_json::json;

use super::*;

const PYTHON: &str = r#"
//- .gitignore
.venv
//- app.py
from boxes import wrap

class Cart:
    def target(self): ...

class Decoy:
    def target(self): ...

def checkout():
    wrap(Cart()).open().target()
"#;
const SITE_PACKAGES: &str = ".venv/lib/python3.12/site-packages";
const BOX: &str = r#"
class Box[T]:
    def open(self) -> T:
        """Gives back what was put in."""
        return body_of_open()

def wrap[T](item: T) -> Box[T]: ...
"#;

fn install_boxes(project: &Project, version: &str, source: &str) {
    project.write(".venv/pyvenv.cfg", "version = 3.12");
    project.write(
        &format!("{SITE_PACKAGES}/boxes/__init__.py"),
        "from .core import *",
    );
    project.write(&format!("{SITE_PACKAGES}/boxes/core.py"), source);
    project.write(
        &format!("{SITE_PACKAGES}/boxes-{version}.dist-info/RECORD"),
        "",
    );
}

/// The lines that are proved to call `symbol`.
fn proved_lines(fgd: &Fgd, project: &Project, symbol: &str) -> Vec<u64> {
    let answer = fgd
        .mcp_json(project.root())
        .json("call_graph", json!({"symbol": symbol, "direction": "in"}));
    let callers = answer["callers"].as_array().unwrap();
    callers
        .iter()
        .map(|caller| caller["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn an_install_an_upgrade_and_a_removal_are_each_noticed() {
    let fgd = Fgd::new();
    let project = Project::from_fixture(PYTHON);
    let proved = || proved_lines(&fgd, &project, "Cart.target");
    assert_eq!(proved(), [0; 0]);

    install_boxes(&project, "1.0", BOX);
    assert_eq!(proved(), [10]);
    assert!(
        fgd.run(&["status", project.root_str()])
            .contains("boxes 1.0")
    );

    project.remove(&format!("{SITE_PACKAGES}/boxes-1.0.dist-info"));
    install_boxes(&project, "2.0", &BOX.replace("-> T", "-> str"));
    assert_eq!(proved(), [0; 0]);

    fgd.stop();
    install_boxes(&project, "3.0", BOX);
    assert_eq!(proved(), [10]);
    fgd.stop();
    assert_eq!(proved(), [10]);

    project.remove(".venv");
    assert_eq!(proved(), [0; 0]);
}

#[test]
fn only_the_declarations_of_a_dependency_are_shown() {
    let fgd = Fgd::new();
    let project = Project::from_fixture(PYTHON);
    install_boxes(&project, "1.0", BOX);
    for command in ["symbol", "read"] {
        let answer = fgd.run_in(project.root(), &[command, "boxes.Box.open"]);
        for expected in [
            "boxes 1.0",
            "def open(self) -> T",
            "Gives back what was put in.",
        ] {
            assert!(answer.contains(expected), "{answer}");
        }
        assert!(!answer.contains("body_of_open"), "{answer}");
    }
    let file = project.path(&format!("{SITE_PACKAGES}/boxes/core.py"));
    for target in [
        format!("{}", file.display()),
        format!("{}#Box.open", file.display()),
    ] {
        let refused = fgd.try_run_in(project.root(), &["read", &target]);
        assert!(
            !refused.stdout.contains("body_of_open"),
            "{}",
            refused.stdout
        );
    }
}

#[test]
fn a_dependency_is_read_once_it_can_decide_a_link() {
    let fgd = Fgd::new();
    let project = Project::new(&[
        (".gitignore", ".venv"),
        ("cart.py", "class Cart: ..."),
        (
            "app.py",
            "from boxes import wrap\nfrom cart import Cart\nwrap(Cart()).open().target()",
        ),
    ]);
    install_boxes(&project, "1.0", BOX);
    let answer = fgd.run_in(project.root(), &["symbol", "boxes.Box.open"]);
    assert!(answer.contains("def open(self) -> T"), "{answer}");
    let status = fgd.run(&["status", project.root_str()]);
    assert!(!status.contains("boxes 1.0"), "{status}");

    project.write("cart.py", "class Cart:\n    def target(self): ...");
    assert_eq!(proved_lines(&fgd, &project, "Cart.target"), [3]);
}

#[test]
fn only_a_dependency_that_is_given_something_of_the_project_s_is_read() {
    let source = r#"
class Model:
    @classmethod
    def create[T](cls: type[T]) -> T: ...
class Box[T]:
    item: T
def wrap[T](item: T) -> Box[T]: ...
def first[T](items: list[T]) -> T: ...
def unwrap[T](box: Box[T]) -> T: ...
"#;
    for (body, is_read) in [
        ("wrap('text').item.target()", false),
        ("first([Cart()]).target()", true),
        ("unwrap(wrap(Cart())).target()", true),
        ("box.item.target()", true),
        ("Cart.create().target()", true),
    ] {
        let app = format!(
            "from boxes import Box, Model, first, unwrap, wrap
class Cart(Model):
    def target(self): ...
def checkout(box: Box[Cart]): {body}"
        );
        let fgd = Fgd::new();
        let project = Project::new(&[(".gitignore", ".venv"), ("app.py", &app)]);
        install_boxes(&project, "1.0", source);
        let proved = proved_lines(&fgd, &project, "Cart.target");
        assert_eq!(proved == [4], is_read, "{body}");
        let status = fgd.run(&["status", project.root_str()]);
        assert_eq!(status.contains("boxes 1.0"), is_read, "{body}");
    }
}

#[test]
fn nothing_is_read_past_the_budget() {
    let fgd = Fgd::new().with_env("FGD_DEPENDENCY_BUDGET_MB", "1");
    let project = Project::from_fixture(PYTHON);
    install_boxes(
        &project,
        "1.0",
        &format!("{BOX}{}", "# padding\n".repeat(110_000)),
    );
    assert_eq!(proved_lines(&fgd, &project, "Cart.target"), [0; 0]);
    let status = fgd.run(&["status", project.root_str()]);
    assert!(status.contains("not read in full: boxes 1.0"), "{status}");
}

#[test]
fn node_modules_are_found_as_typescript_finds_them() {
    let project = Project::from_fixture(
        r#"
//- package.json
{ "dependencies": { "boxes": "1", "crates": "1" } }
//- app.ts
import { wrap } from "boxes/plain";
import { pack } from "crates";
class Cart { target() {} }
wrap(new Cart()).open().target();
pack(new Cart()).open().target();
//- node_modules/boxes/package.json
{ "name": "boxes", "exports": { "./plain": { "types": "./types/plain.d.ts", "default": "./plain.js" } } }
//- node_modules/boxes/types/plain.d.ts
export * from "./box.js";
//- node_modules/boxes/types/box.d.ts
export interface Box<T> { open(): T }
export declare function wrap<T>(item: T): Box<T>;
//- node_modules/crates/index.js
//- node_modules/@types/crates/index.d.ts
export { wrap as pack } from "boxes/plain";
"#,
    );
    assert_eq!(proved_lines(&Fgd::new(), &project, "Cart.target"), [4, 5]);
}

/// Files for the home folder of the user that `fgd` runs as.
fn install_at_home(fgd: &Fgd, files: &[(&str, &str)]) {
    for (path, text) in files {
        let file = fgd.user_home().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
}

#[test]
fn a_go_module_is_read_at_the_required_version() {
    let fgd = Fgd::new().with_env("GOPATH", "").with_env("GOMODCACHE", "");
    let source = "package boxes\ntype Box[T any] struct{ Item T }\nfunc Wrap[T any](item T) Box[T]";
    install_at_home(
        &fgd,
        &[
            (
                "go/pkg/mod/example.com/!acme/boxes@v1.0.0/box.go",
                "package boxes",
            ),
            ("go/pkg/mod/example.com/!acme/boxes@v1.2.0/box.go", source),
        ],
    );
    let project = Project::from_fixture(
        r#"
//- go.mod
module shop
require example.com/Acme/boxes v1.2.0
//- main.go
package main
import "example.com/Acme/boxes"
type Cart struct{}
func (Cart) target() {}
func main() { boxes.Wrap(Cart{}).Item.target() }
"#,
    );
    assert_eq!(proved_lines(&fgd, &project, "Cart.target"), [5]);
}

#[test]
fn a_crate_is_read_at_the_locked_version() {
    let fgd = Fgd::new().with_env("CARGO_HOME", "");
    install_at_home(
        &fgd,
        &[
            (
                ".cargo/registry/src/index/my-boxes-1.2.0/Cargo.toml",
                "package = { name = 'my-boxes', edition = '2021' }",
            ),
            (
                ".cargo/registry/src/index/my-boxes-1.2.0/src/lib.rs",
                "mod open; pub struct Parcel<T>(T); pub fn wrap<T>(item: T) -> Parcel<T> {}",
            ),
            (
                ".cargo/registry/src/index/my-boxes-1.2.0/src/open.rs",
                "impl<T> crate::Parcel<T> { pub fn open(self) -> T {} }",
            ),
        ],
    );
    let project = Project::from_fixture(
        r#"
//- Cargo.toml
package = { name = "shop", edition = "2021" }
dependencies = { boxes = { package = "my-boxes", version = "1" } }
//- Cargo.lock
[[package]]
name = "my-boxes"
version = "1.2.0"
//- src/main.rs
struct Cart;
impl Cart { fn target(&self) {} }
fn main() { boxes::wrap(Cart).open().target() }
"#,
    );
    assert_eq!(proved_lines(&fgd, &project, "Cart.target"), [3]);
}

#[test]
fn a_crate_s_traits_extend_other_types_only_where_they_are_in_scope() {
    let fgd = Fgd::new().with_env("CARGO_HOME", "");
    let library = "
pub trait Unpack<T> { fn unpack(self) -> T; }
impl<T> Unpack<T> for Vec<T> { fn unpack(self) -> T { todo!() } }
pub trait Twin: Sized { fn twin(&self) -> Self { todo!() } }
impl<T> Twin for T {}
pub fn wrap<T>(item: T) -> Vec<T> { vec![item] }";
    install_at_home(
        &fgd,
        &[
            (
                ".cargo/registry/src/index/boxes-1.0.0/Cargo.toml",
                "package = { name = 'boxes', edition = '2021' }",
            ),
            (".cargo/registry/src/index/boxes-1.0.0/src/lib.rs", library),
        ],
    );
    let project = Project::from_fixture(
        r#"
//- Cargo.toml
package = { name = "shop", edition = "2021" }
dependencies = { boxes = "1" }
//- Cargo.lock
[[package]]
name = "boxes"
version = "1.0.0"
//- src/main.rs
mod other;
use boxes::{Twin, Unpack};
pub struct Cart;
impl Cart { pub fn target(&self) {} }
fn main() {
    boxes::wrap(Cart).unpack().target();
    Cart.twin().target();
}
//- src/other.rs
fn without_the_trait() { crate::Cart.twin().target() }
"#,
    );
    assert_eq!(proved_lines(&fgd, &project, "Cart.target"), [6, 7]);
}

#[test]
fn composer_s_autoloader_says_where_a_namespace_is() {
    let project = Project::from_fixture(
        r#"
//- .gitignore
vendor
//- composer.json
{}
//- app.php
<?php
use Acme\Boxes\Wrapper;
class Cart { function target() {} }
Wrapper::wrap(new Cart())->target();
//- vendor/composer/autoload_psr4.php
<?php return array(
    'Acme\\' => array($vendorDir . '/acme/boxes/src'),
);
//- vendor/acme/boxes/src/Boxes/Wrapper.php
<?php
namespace Acme\Boxes;
class Wrapper {
    /**
     * @template T
     * @param T $item
     * @return T
     */
    static function wrap($item) {}
}
"#,
    );
    assert_eq!(proved_lines(&Fgd::new(), &project, "Cart.target"), [4]);
}

#[test]
fn doctor_names_broken_build_files_and_unresolved_imports() {
    let fgd = Fgd::new();
    let project = Project::new(&[
        ("tsconfig.json", "{\n<<<<<<< ours\n"),
        ("app.ts", "import './gone';"),
    ]);
    fgd.run_in(project.root(), &["overview"]);
    let findings = fgd.try_run_in(project.root(), &["doctor"]).stdout;
    for expected in [
        "tsconfig.json has a merge conflict at line 2",
        "app.ts imports ./gone at line 1",
    ] {
        assert!(findings.contains(expected), "{findings}");
    }
}
