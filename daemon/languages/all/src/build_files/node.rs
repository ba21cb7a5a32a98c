use fgd_fixture::{Languages, graph_of};

use super::check;
use crate::ALL;

#[test]
fn a_configuration_extends_a_file_of_any_name_or_a_workspace_package() {
    check(
        r#"
//- pnpm-workspace.yaml
packages:
  # Shared settings.
  - "tooling/*"
  - '!tooling/old'
catalog:
  - decoy
//- tooling/ts/package.json
{ "name": "@repo/ts" }
//- tooling/ts/next.json
{ "extends": "./shared/base" }
//- tooling/ts/shared/base.json
{ "compilerOptions": { "paths": { "/@/*": ["${configDir}/core/*"], "*/text": ["./decoy"] } } }
//- tooling/ts/shared/decoy.ts
export function slug() {}
//- web/tsconfig.json
{ "extends": "@repo/ts/next.json" }
//- web/core/text.ts
export function slug() {}
//- web/main.ts
import { slug } from "/@/text";
slug();     // -> web/core/text.ts slug
"#,
    );
}

#[test]
fn a_file_has_only_the_configuration_that_includes_it() {
    check(
        r#"
//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.web.json" }] }
//- tsconfig.node.json
{ "include": ["main"], "compilerOptions": { "baseUrl": "main", "rootDirs": ["main", "made"] } }
//- tsconfig.web.json
{ "include": ["page"], "compilerOptions": { "paths": { "log": ["./page/log"] }, "moduleSuffixes": [".web", ""] } }
//- made/words.ts
export function greet() {}
//- main/log.ts
export function log() {}
//- main/start.ts
import { log } from "log";
import { greet } from "./words";
log();      // -> main/log.ts log
greet();    // -> made/words.ts greet
//- main/plugin/tsconfig.json
{}
//- main/plugin/start.ts
import { log } from "log";
log();      // -> external
//- page/log.ts
export function log() {}
//- page/log.web.ts
export function log() {}
//- page/start.ts
import { log } from "log";
log();      // -> page/log.web.ts log
"#,
    );
}

#[test]
fn a_package_is_the_projects_only_if_a_package_manager_would_link_it() {
    check(
        r##"
//- package.json
{ "workspaces": { "packages": ["packages/*"] }, "imports": { "#sums": "sums" },
  "dependencies": { "sums": "file:libs/maths", "stripe": "^14.0.0" } }
//- packages/events/package.json
{ "name": "events" }
//- packages/events/index.js
export function run() {}
//- packages/test/package.json
{ "name": "dates", "version": "2.0.0", "exports": { "require": "./old.cjs", "import": "./new.mjs" } }
//- packages/test/old.cjs
exports.run = () => {};
//- packages/test/new.mjs
export function run() {}
//- packages/legacy/package.json
{ "dependencies": { "dates": "^1.4.0" } }
//- packages/legacy/main.js
require("dates").run();     // -> external
//- libs/maths/package.json
{ "name": "@acme/maths" }
//- libs/maths/index.js
export function run() {}
//- libs/stripe/package.json
{ "name": "stripe" }
//- libs/stripe/index.js
export function run() {}
//- main.js
import * as events from "events";
import * as dates from "dates";
import * as sums from "#sums";
import * as stripe from "stripe";
import * as unlinked from "@acme/maths";
events.run();               // -> external
dates.run();                // -> packages/test/new.mjs run
require("dates").run();     // -> packages/test/old.cjs run
sums.run();                 // -> libs/maths/index.js run
stripe.run();               // -> external
unlinked.run();             // -> ?
"##,
    );
}

#[test]
fn output_that_is_not_built_stands_for_its_source() {
    check(
        r##"
//- core/package.json
{ "type": "module", "imports": { "#text": "./.made/text.js" } }
//- core/tsconfig.json
{ "compilerOptions": { "rootDir": "app", "outDir": ".made" } }
//- core/src/text.ts
export function slug() {}
//- core/app/text.ts
export function slug() {}
//- core/app/main.ts
import { slug } from "#text";
slug();     // -> core/app/text.ts slug
//- server/tsconfig.json
{ "compilerOptions": { "paths": { "@core": ["../core/.made/text.d.ts"] } } }
//- server/main.ts
import { slug } from "@core";
slug();     // -> core/app/text.ts slug
"##,
    );
}

#[test]
fn an_alias_is_proved_only_by_a_file_that_sets_it() {
    check(
        r#"
//- old/package.json
{}
//- old/build/webpack.base.conf.js
module.exports = { resolve: { alias: { "@": `${root}/client` } } };
//- old/client/api.js
export function get() {}
//- old/client/main.js
import { get } from "@/api";
get();      // -> old/client/api.js get
//- bare/package.json
{}
//- bare/src/api.js
export function get() {}
//- bare/src/main.js
import { get } from "@/api";
get();      // -> ?
"#,
    );
}

#[test]
fn under_a_broken_configuration_an_unknown_package_may_be_an_alias() {
    check(
        r#"
//- package.json
{ "dependencies": { "lodash": "4" } }
//- tsconfig.json
{ "compilerOptions": { "paths": {
//- main.ts
import { slug } from "lib/text";
import { map } from "lodash";
slug();     // -> ?
map();      // -> external
"#,
    );
}

#[test]
fn pnpm_links_a_published_member_only_through_its_protocol() {
    check(
        r#"
//- pnpm-workspace.yaml
packages: ["*"]
//- ui/package.json
{ "name": "ui", "version": "1.0.0" }
//- ui/index.js
export function draw() {}
//- linked/package.json
{ "dependencies": { "paint": "workspace:ui@*" } }
//- linked/main.js
import { draw } from "paint";
draw();     // -> ui/index.js draw
//- ranged/package.json
{ "dependencies": { "ui": "^1.0.0" } }
//- ranged/main.js
import { draw } from "ui";
draw();     // -> ?
"#,
    );
}

#[test]
fn react_native_reaches_the_file_of_each_platform() {
    let fixture = r#"
//- package.json
{ "dependencies": { "expo": "52" } }
//- buzz.ts
export function buzz() {}
buzz();         // -> buzz
//- buzz.ios.ts
export function buzz() {}
//- share/index.android.ts
export function share() {}
//- share/index.ios.ts
export function share() {}
//- tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
//- tap.ts
import { buzz } from "./buzz";
import { share } from "@/share";
import * as ios from "./buzz.ios";
buzz();         // -> buzz.ts buzz
share();        // -> share/index.android.ts share
ios.buzz();     // -> buzz.ios.ts buzz
"#;
    check(fixture);
    let graph = graph_of(Languages(ALL), fixture);
    let callers_in = |path: &str| -> Vec<_> {
        let function = graph.file(path).unwrap().symbols().last().unwrap();
        let calls = function
            .incoming()
            .into_iter()
            .filter(|edge| !edge.site.kind().is_import());
        calls
            .map(|edge| (edge.site.file.path(), edge.site.line()))
            .collect()
    };
    assert_eq!(callers_in("buzz.ios.ts"), [("tap.ts", 4), ("tap.ts", 6)]);
    assert_eq!(callers_in("share/index.ios.ts"), [("tap.ts", 5)]);
}

#[test]
fn nuxt_imports_from_its_own_folders_for_the_app_and_the_server() {
    check(
        r#"
//- nuxt.config.ts
//- app/composables/basket.ts
export function useBasket() {}
//- app/composables/inner/hidden.ts
export function useHidden() {}
//- shared/utils/price.ts
export function showPrice() {}
//- app/plugins/start.ts
useBasket();    // -> app/composables/basket.ts useBasket
showPrice();    // -> shared/utils/price.ts showPrice
useHidden();    // -> ?
//- server/api/total.ts
useBasket();    // -> ?
showPrice();    // -> shared/utils/price.ts showPrice
"#,
    );
}
