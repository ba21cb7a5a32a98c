//! The project's types on their way through the libraries that the prelude summarises.

use super::check;

#[test]
fn a_summary_is_known_by_its_package_and_not_by_spelling() {
    check(
        "//- app.ts
import { inject } from '@angular/core';
import { inject as other } from 'other-container';
class Clock { reset() {} }
class List { reset() {} }
inject(Clock).reset();  // -> external; Clock.reset
other(List).reset();    // -> external; ?
",
    );
}

#[test]
fn a_constant_that_a_library_made_is_what_a_call_runs() {
    check(
        "//- ui.tsx
import React, { useCallback } from 'react';
import * as Primitive from 'dialogs';
export const Dialog = Primitive.Root;
interface Props { onClose(): void }
export const Row = React.forwardRef<unknown, Props>((props) => {  // -> external
  props.onClose();                          // -> Props.onClose
});
export function useToggle() {
  const flip = useCallback(() => {}, []);   // -> external
  return { flip };
}
const twice = (f: () => void) => f;
export const own = twice(() => {});         // -> twice
//- app.tsx
import { Dialog, Row, own, useToggle } from './ui';
const dialog = <Dialog />;                  // -> ui.tsx Dialog
const row = <Row />;                        // -> ui.tsx Row
useToggle().flip();                         // -> ui.tsx useToggle; ui.tsx useToggle.flip
own();                                      // -> value
",
    );
}

#[test]
fn a_part_of_a_library_component_is_named_by_the_property_that_holds_it() {
    check(
        "//- menu.tsx
import { Menu } from 'widgets';
export const Dropdown = () => null;
Dropdown.Target = Menu.Target;
const own = <Dropdown.Target />;   // -> Dropdown.Target
const theirs = <Menu.Target />;    // -> likely external
",
    );
}

#[test]
fn the_fields_of_a_zod_schema_are_those_of_its_values() {
    check(
        "//- user.ts
import { z } from 'zod';
const address = z.object({ city: z.string() });       // -> external; external
const shop = z.object({ city: z.string() });          // -> external; external
const user = z.object({ homes: z.array(address) });   // -> external; external
const admin = user.extend({}).strict();               // -> external; external
export const city = (it: z.infer<typeof admin>) =>
  it.homes[0].city;                                   // ~> user.ts address.city
",
    );
}

#[test]
fn a_trpc_procedure_is_reached_through_a_caller_and_sees_what_middleware_adds() {
    check(
        "//- router.ts
import { initTRPC } from '@trpc/server';
class Posts { count() {} }
class Users { count() {} }
const t = initTRPC.create();                          // -> external
const withPosts = t.procedure.use((request) =>        // -> external
  request.next({ ctx: { posts: new Posts() } }));     // -> external; Posts
export const posts = t.router({                       // -> external
  total: withPosts.query(({ ctx }) =>                 // -> external
    ctx.posts.count()),                               // -> Posts.count
});
export const users = t.router({                       // -> external
  total: t.procedure.query(() => 1),                  // -> external
});
const app = t.router({ posts, users });               // -> external
app.createCaller({}).users.total();                   // -> external; users.total
",
    );
}

#[test]
fn a_zustand_store_has_the_members_of_its_literal() {
    check(
        "//- tabs.js
import { create } from 'zustand';
const useTabs = create(() => ({ close() {} }));       // -> external
const useToasts = create(() => ({ close() {} }));     // -> external
useTabs.getState().close();                           // -> external; useTabs.close
useToasts((state) =>                                  // -> useToasts
  state.close());                                     // -> useToasts.close
",
    );
}

#[test]
fn a_hook_of_tapable_gives_its_arguments_to_each_listener() {
    check(
        "//- hooks.ts
import { SyncHook } from 'tapable';
class Chunk { size() {} }
class Asset { size() {} }
declare const emitted: SyncHook<[Chunk, Asset]>;
emitted.tap('report', (chunk, asset) =>  // -> external
  asset.size());                         // -> Asset.size
",
    );
}

#[test]
fn a_hono_handler_sees_the_variables_of_the_middleware_before_it() {
    check(
        "//- app.ts
import { Hono } from 'hono';
import { createMiddleware } from 'hono/factory';
class Lists { all() {} }
class Tags { all() {} }
const withLists = createMiddleware<{ Variables: { lists: Lists } }>(() => {});  // -> external
new Hono()                                // -> external
  .use(withLists)                         // -> external
  .get('/', (c) => c.var.lists.all());    // -> external; Lists.all
",
    );
}

#[test]
fn a_project_declares_the_types_of_a_package_or_adds_to_them() {
    check(
        "//- charts.d.ts
declare module 'charts' { export function draw(): void }
//- plugin.ts
import 'server';
declare module 'server' { interface Request { signOut(): void } }
//- app.ts
import { draw } from 'charts';
import type { Request, Reply } from 'server';
draw();                 // -> charts.d.ts charts.draw
export function handle(request: Request, reply: Reply) {
  request.signOut();    // -> plugin.ts server.Request.signOut
  request.header();     // -> external
  reply.signOut();      // -> external
}
",
    );
}
