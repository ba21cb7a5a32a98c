//! Go, Cargo, the JVM's build tools, .NET, Composer, gems and SwiftPM.

use fgd_fixture::{Languages, graph_of};

use super::check;
use crate::ALL;

#[test]
fn go_links_the_modules_of_a_workspace_and_those_that_replace() {
    check(
        r#"
//- go.work
use (
	./gen // The current one.
	./svc
)
//- attic/go.mod
module example.com/gen
//- attic/api/api.go
package api
func Dial() {}
//- gen/go.mod
module (
	"example.com/gen"
)
//- gen/api/api.go
package api
func Dial() {}
//- svc/go.mod
module example.com/svc
require example.com/svc/plugin v1.0.0
//- svc/main.go
package main
import ("example.com/gen/api"; "example.com/svc/plugin")
func main() {
	api.Dial()      // -> gen/api/api.go Dial
	plugin.Load()   // -> external
}
//- tool/go.mod
module example.com/tool
replace example.com/gen v1.0.0 => ../attic
//- tool/main.go
package main
import "example.com/gen/api"
func main() { api.Dial() }  // -> attic/api/api.go Dial
//- alone/go.mod
module example.com/alone
require example.com/gen v1.0.0
//- alone/main.go
package main
import "example.com/gen/api"
func main() { api.Dial() }  // -> ?
"#,
    );
}

#[test]
fn a_crate_with_only_a_version_is_the_registrys_unless_it_is_patched() {
    check(
        r#"
//- Cargo.toml
[workspace]
members = ["*"]
[patch.crates-io]
log = { path = "log" }
//- config/Cargo.toml
package.name = "config"
//- config/src/lib.rs
pub fn load() {}
//- log/Cargo.toml
package.name = "log"
//- log/src/lib.rs
pub fn load() {}
//- app/Cargo.toml
package = { name = "app", edition = "2021" }
dependencies = { config = "0.14", log = "0.4" }
//- app/src/lib.rs
fn start() {
    config::load();     // -> external
    log::load();        // -> log/src/lib.rs load
}
"#,
    );
}

#[test]
fn only_a_crate_root_has_its_modules_beside_it() {
    check(
        r#"
//- Cargo.toml
package = { name = "app", edition = "2021", autobins = false }
[[bin]]
name = "tool"
//- src/bin/tool.rs
mod util;
fn main() { util::run() }   // -> src/bin/util.rs run
//- src/bin/util.rs
pub fn run() {}
//- src/bin/tool/util.rs
pub fn run() {}
//- src/lib.rs
mod cli { mod main; }
//- src/cli/main.rs
mod util;
fn start() { util::run() }  // -> src/cli/main/util.rs run
//- src/cli/util.rs
pub fn run() {}
//- src/cli/main/util.rs
pub fn run() {}
"#,
    );
}

#[test]
fn a_swift_target_is_found_by_its_path_and_imported_as_an_identifier() {
    check(
        r#"
//- Package.swift
let package = Package(targets: [                            // -> external
    .target(name: "App", dependencies: ["my-core"]),        // -> ?
    .target(name: "my-core", path: "Lib/Core"),             // -> ?
    .target(name: "Other"),                                 // -> ?
])
//- Lib/Core/Banner.swift
public func banner() {}
//- Sources/Other/Banner.swift
public func banner() {}
//- Sources/App/Start.swift
import my_core
func start() { banner() }   // -> Lib/Core/Banner.swift banner
"#,
    );
}

#[test]
fn a_gem_requires_from_its_own_load_path_first() {
    let graph = graph_of(
        Languages(ALL),
        r#"
//- cart/spec/spec_helper.rb
//- stock/stock.gemspec
Gem::Specification.new { |spec| spec.require_paths = %w[code] }
//- stock/code/stock.rb
//- stock/spec/spec_helper.rb
//- stock/spec/stock_spec.rb
require "spec_helper"
require "stock"
"#,
    );
    let imports = graph.file("stock/spec/stock_spec.rb").unwrap().imports();
    let paths: Vec<_> = imports.iter().map(|import| import.target.path()).collect();
    assert_eq!(paths, ["stock/spec/spec_helper.rb", "stock/code/stock.rb"]);
}

#[test]
fn of_two_classes_of_one_name_a_module_gets_the_one_on_its_class_path() {
    let maven = r#"
//- pom.xml
<project><groupId>shop</groupId><artifactId>parent</artifactId>
  <dependencies><dependency><groupId>${project.groupId}</groupId><artifactId>api</artifactId></dependency></dependencies>
</project>
//- api/pom.xml
<project><groupId>shop</groupId><artifactId>api</artifactId>
  <dependencies><dependency><groupId>shop</groupId><artifactId>store-new</artifactId></dependency></dependencies>
</project>
//- v1/store/pom.xml
<project><groupId>other</groupId><artifactId>store-new</artifactId></project>
//- v2/store/pom.xml
<project><groupId>shop</groupId><artifactId>store-new</artifactId></project>
//- v1/report/pom.xml
<project><parent><groupId>shop</groupId><artifactId>parent</artifactId></parent><artifactId>report</artifactId></project>
"#;
    let gradle = r#"
//- settings.gradle
include ':api', ':new-store', ':v1:store', ':v1:report'
project(':new-store').projectDir = file('v2/store')
//- api/build.gradle
dependencies { api projects.newStore }
//- v1/store/build.gradle
//- v2/store/build.gradle
//- v1/report/build.gradle
dependencies {
    implementation project(path: ':api')
    /* implementation project(':v1:store') */
}
"#;
    let sources = r#"
//- v1/store/Rows.java
package db;
public class Rows { public void count() {} }
//- v2/store/Rows.java
package db;
public class Rows { public void count() {} }
//- v1/report/Report.java
class Report { void print(db.Rows rows) { rows.count(); } }  // -> v2/store/Rows.java Rows.count
"#;
    check(&[maven, sources].concat());
    check(&[gradle, sources].concat());
}

#[test]
fn global_usings_hold_in_their_own_project() {
    check(
        r#"
//- Directory.Build.props
<Project><ItemGroup><Using Include="Shared" /><Using Include="Catalog.Events" /></ItemGroup></Project>
//- Shared/Shared.csproj
<Project />
//- Shared/Text.cs
namespace Shared;
public static class Text { public static void Shout(this string text) {} }
//- Catalog/Catalog.csproj
<Project />
//- Catalog/Paid.cs
global using Catalog.Events;
namespace Catalog.Events;
public class Paid {}
//- Ordering/Ordering.csproj
<Project><ItemGroup>
  <ProjectReference Include="..\Shared\Shared.csproj;..\Catalog\Catalog.csproj" />
  <Using Remove="Catalog.Events" />
</ItemGroup></Project>
//- Ordering/Paid.cs
global using Ordering.Events;
namespace Ordering.Events;
public class Paid {}
public static class Texts { public static void Whisper(this string text) {} }
//- Ordering/Handler.cs
namespace Handlers;
class Handler {
    void Handle(string name) {
        new Paid();         // -> Ordering/Paid.cs Paid
        name.Shout();       // -> Shared/Text.cs Text.Shout
        name.Whisper();     // -> Ordering/Paid.cs Texts.Whisper
    }
}
"#,
    );
}

#[test]
fn composer_loads_a_class_from_where_its_namespace_is_mapped() {
    check(
        r#"
//- composer.json
{ "autoload": { "psr-4": { "Shop\\": "src/" } } }
//- attic/Cart.php
<?php namespace Shop;
class Cart { static function open() {} }
//- src/Cart.php
<?php namespace Shop;
class Cart { static function open() {} }
//- attic/index.php
<?php
\Shop\Cart::open();     // -> src/Cart.php Cart::open
"#,
    );
}
