use super::check;

#[test]
fn reexports_defaults_and_compiled_extensions() {
    check(
        r#"
//- lib/open.ts
export default function open() {}
export function close() {}
function hidden() {}
//- lib/index.ts
export { default as start } from "./open.js";
export * from "./open.js";
export * as all from "./open.js";
//- lib.test.ts
export function close() {}
//- app.ts
import { start, close, all, hidden } from "./lib";
import * as lib from "./lib/";
import { gone } from "./gone";
import { map } from "lodash";
start();            // -> lib/open.ts open
close();            // -> lib/open.ts close
all.close();        // -> lib/open.ts close
lib.start();        // -> lib/open.ts open
hidden();           // -> ?
gone();             // -> ?
map();              // -> external
"#,
    );
}

#[test]
fn tsconfig_with_comments_extends_paths_and_base() {
    check(
        r#"
//- tsconfig.base.json
{
  // Shared by every app.
  "compilerOptions": { "baseUrl": "code", "paths": { "@ui/*": ["missing/*", "ui/*"], "@ui/exact": ["exact.ts"], }, },
}
//- code/web/tsconfig.json
{ "extends": ["../../tsconfig.base"] /* nothing of its own */ }
//- code/ui/button.ts
export function draw() {}
//- code/ui/exact.ts
export function draw() {}
//- code/exact.ts
export function draw() {}
//- code/web/app.ts
import * as button from "@ui/button";
import * as exact from "@ui/exact";
import * as based from "ui/exact";
button.draw();      // -> code/ui/button.ts draw
exact.draw();       // -> code/exact.ts draw
based.draw();       // -> code/ui/exact.ts draw
"#,
    );
}

#[test]
fn workspace_packages_by_exports_imports_and_main() {
    check(
        r##"
//- package.json
{ "workspaces": ["packages/*"] }
//- packages/core/package.json
{ "name": "@shop/core", "imports": { "#util": "./src/util.js" },
  "exports": { ".": { "types": "./dist/index.d.ts", "import": "./dist/esm/index.js" }, "./parts/*": "./src/parts/*.js" } }
//- packages/core/src/index.ts
export { run } from "#util";
//- packages/core/src/util.ts
export function run() {}
//- packages/core/src/parts/one.ts
export function run() {}
//- packages/old/package.json
{ "name": "old", "main": "main" }
//- packages/old/main.js
exports.run = () => {};
//- tests/fixtures/left-pad/package.json
{ "name": "left-pad" }
//- tests/fixtures/left-pad/index.js
exports.run = () => {};
//- packages/app/main.ts
import * as core from "@shop/core";
import * as one from "@shop/core/parts/one";
import * as old from "old";
import * as folder from "../old";
import * as pad from "left-pad";
core.run();         // -> packages/core/src/util.ts run
one.run();          // -> packages/core/src/parts/one.ts run
old.run();          // -> packages/old/main.js run
folder.run();       // -> packages/old/main.js run
pad.run();          // -> external
"##,
    );
}

#[test]
fn bundler_aliases_and_framework_conventions() {
    check(
        r#"
//- web/vite.config.ts
export default { resolve: { alias: { "@": new URL("./client", import.meta.url), vue: "vue/dist/full" } },   // -> external
  test: { alias: [{ find: "shared", replacement: "../shared" }] } };
//- web/client/api.js
export function get() {}
//- web/src/api.js
export function get() {}
//- shared/index.js
export function get() {}
//- web/client/main.js
import * as api from "@/api";
import * as shared from "shared";
api.get();          // -> web/client/api.js get
shared.get();       // -> shared/index.js get
//- kit/package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- kit/src/lib/api.js
export function get() {}
//- kit/src/routes/page.js
import { get } from "$lib/api";
get();              // -> kit/src/lib/api.js get
//- uni/pages.json
{}
//- uni/common/api.js
export function get() {}
//- uni/pages/home.js
import { get } from "@/common/api.js";
get();              // -> uni/common/api.js get
"#,
    );
}

#[test]
fn a_declaration_file_gives_the_types_and_its_script_the_targets() {
    check(
        r#"
//- store.d.ts
export declare class Store { save(): void }
export declare function open(): Store;
//- store.js
export class Store { save() {} }
export function open() { return globalThis.store; }
//- globals.d.ts
declare function track(): void;
//- more.ts
declare global { function report(): void }
export {};
//- script.js
function untracked() {}
//- app.ts
import { open } from "./store";
open().save();      // -> store.js open; store.js Store.save
track();            // -> globals.d.ts track
report();           // -> more.ts report
untracked();        // -> ?
"#,
    );
}
