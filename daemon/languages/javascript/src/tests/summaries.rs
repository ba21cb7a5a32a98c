//! One path through each further summary in the prelude. In each, `Invoice` is the decoy.

use super::check;

const TYPES: &str = "//- shop.ts
export class Cart { total() {} }
export class Invoice { total() {} }
";

#[track_caller]
fn check_with_cart(source: &str) {
    check(&format!(
        "{TYPES}//- app.tsx\nimport {{ Cart, Invoice }} from './shop';\n{source}"
    ));
}

#[test]
fn angular_signals_and_test_beds_hold_their_values() {
    check_with_cart(
        "import { computed, input } from '@angular/core';
import { TestBed } from '@angular/core/testing';
const cart = input.required<Cart>();   // -> external
const same = computed(() =>            // -> external
  cart());                             // -> cart
same().total();                        // -> same; shop.ts Cart.total
TestBed.createComponent(Cart)          // -> external
  .componentInstance.total();          // -> shop.ts Cart.total
",
    );
}

#[test]
fn a_drizzle_row_has_the_columns_of_its_table() {
    check(
        "//- schema.ts
import { sqliteTable, text } from 'drizzle-orm/sqlite-core';
const users = sqliteTable('users', { name: text() });   // -> external; external
const shops = sqliteTable('shops', { name: text() });   // -> external; external
export const name = (user: typeof users.$inferSelect) =>
  user.name;                                            // ~> schema.ts users.name
",
    );
}

#[test]
fn nest_gives_an_instance_of_the_class_that_it_is_asked_for() {
    check_with_cart(
        "import { Test } from '@nestjs/testing';
import { PartialType } from '@nestjs/mapped-types';
const app = await Test.createTestingModule({}).compile();   // -> external; external
app.get(Cart).total();                                      // -> external; shop.ts Cart.total
class Draft extends PartialType(Cart) {}                    // -> external
export const sum = (draft: Draft) => draft.total();         // -> shop.ts Cart.total
",
    );
}

#[test]
fn next_loads_a_component_and_its_session_has_what_the_project_adds() {
    check(
        "//- chart.tsx
export interface Props { width: number }
export default function Chart(props: Props) {}
//- app.tsx
import dynamic from 'next/dynamic';
import { useSession } from 'next-auth/react';
declare module 'next-auth' { interface Session { renew(): void } }
const Lazy = dynamic(() => import('./chart'));   // -> external
const chart = <Lazy                              // -> Lazy
  width={1} />;                                  // ~> chart.tsx Props.width
useSession().data.renew();                       // -> external; next-auth.Session.renew
",
    );
}

#[test]
fn react_state_contexts_and_forms_keep_their_types() {
    check_with_cart(
        "import { createContext, useContext, useState } from 'react';
import { useForm } from 'react-hook-form';
const Current = createContext<Cart>(null);   // -> external
useContext(Current).total();                 // -> external; shop.ts Cart.total
const [cart] = useState<Cart>();             // -> external
cart.total();                                // -> shop.ts Cart.total
useForm<Cart>().handleSubmit((values) =>     // -> external; external
  values.total());                           // -> shop.ts Cart.total
",
    );
}

#[test]
fn a_connected_or_observed_component_keeps_its_props() {
    check(
        "//- app.tsx
import { connect } from 'react-redux';
import { observer } from 'mobx-react';
interface Props { width: number }
interface Other { width: number }
function Plain(props: Props) {}
const Connected = connect()(Plain);   // -> external
const Observed = observer(Plain);     // -> external
const one = <Connected                // -> Connected
  width={1} />;                       // ~> app.tsx Props.width
const other = <Observed               // -> Observed
  width={1} />;                       // ~> app.tsx Props.width
",
    );
}

#[test]
fn a_svelte_store_gives_its_value_to_subscribers() {
    check_with_cart(
        "import { writable } from 'svelte/store';
writable<Cart>().subscribe((cart) =>   // -> external; external
  cart.total());                       // -> shop.ts Cart.total
",
    );
}

#[test]
fn a_query_holds_what_its_function_fetches() {
    check_with_cart(
        "import { useMutation, useQuery, UseQueryOptions } from '@tanstack/react-query';
declare const options: UseQueryOptions<Invoice, Error, Cart>;
useQuery(options).data.total();                // -> external; shop.ts Cart.total
declare const load: () => Promise<Cart>;
useQuery({ queryFn: load }).data.total();      // -> external; shop.ts Cart.total
useMutation({ mutationFn: load }).data.total();   // -> external; shop.ts Cart.total
",
    );
}

#[test]
fn a_test_sees_its_context_and_a_rendered_hook_its_result() {
    check_with_cart(
        "import { beforeEach } from 'vitest';
import { renderHook } from '@testing-library/react';
beforeEach<{ cart: Cart }>(({ cart }) =>   // -> external
  cart.total());                           // -> shop.ts Cart.total
declare const useCart: () => Cart;
renderHook(useCart).result.current.total();   // -> external; shop.ts Cart.total
",
    );
}

#[test]
fn a_tiptap_command_sees_the_storage_that_the_project_declares() {
    check_with_cart(
        "import { Extension } from '@tiptap/core';
declare module '@tiptap/core' { interface Storage { cart: Cart } }
Extension.create({                    // -> external
  addCommands() {
    return { sum: () => ({ editor }) =>
      editor.storage.cart.total() };  // -> shop.ts Cart.total
  },
});
",
    );
}

#[test]
fn a_vue_ref_holds_its_value() {
    check_with_cart(
        "import { reactive, ref, toRefs } from 'vue';
ref<Cart>().value.total();                     // -> external; shop.ts Cart.total
declare const state: { cart: Cart };
const refs = toRefs(reactive(state));          // -> external; external
refs.cart.value.total();                       // -> shop.ts Cart.total
",
    );
}
