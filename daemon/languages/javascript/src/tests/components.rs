use super::check;

#[test]
fn vue_script_setup() {
    check(
        r#"
//- Row.vue
<template><li><slot /></li></template>
//- cart.ts
export class Cart { total() {} }
export class Invoice { total() {} }
//- App.vue
<template>
  <!-- <Row @click="save" /> -->
  <Row v-for="(cart, index) in carts" :key="cart.total()">   <!-- -> Row.vue Row; cart.ts Cart.total -->
    <input @input="save"> é {{ index < 1 ? label() : "" }}   <!-- -> save; label -->
    <my-row #default="{ label }" @pick="save(); save()">     <!-- -> Row.vue Row; save; save -->
      {{ label() }}                                          <!-- -> value -->
    </my-row>
  </Row>
  <Transition>{{ cart.total() }}</Transition>                <!-- -> ? -->
  <un-known />                                               <!-- -> ? -->
</template>
<script setup lang="ts">
import { ref } from "vue";
import Row from "./Row.vue";
import MyRow from "./Row.vue";
import { Cart, Invoice } from "./cart";
const carts: Cart[] = [];
const last = ref<Invoice>();                  // -> external
function save() { last.value.total(); }       // -> cart.ts Invoice.total
const label = () => "</template>";
</script>
<docs><Row /></docs>
"#,
    );
}

#[test]
fn vue_options_with_extends_and_mixins() {
    check(
        r#"
//- Base.vue
<script>
export default { methods: { style() {}, save() {} } };
</script>
//- tracked.js
export default { methods: { track() {} } };
//- Form.vue
<template>
  <base-box :class="style()" @submit="save">   <!-- -> Base.vue Base; Base.vue style; save -->
    {{ title }} {{ size }}                     <!-- ~> title; size -->
    {{ cart.total() }}                         <!-- -> Cart.total ~> data.cart -->
  </base-box>
</template>
<script>
import Base from "./Base.vue";
import tracked from "./tracked";
class Cart { total() {} }
export default {
  extends: Base,
  mixins: [tracked],
  components: { BaseBox: Base },
  props: ["size"],
  data() { return { cart: new Cart() }; },             // -> Cart
  computed: { title() { return this.cart.total(); } }, // -> Cart.total
  watch: { save: { handler() { this.track(); } } },    // -> tracked.js track
  mounted() { this.save(); },                          // -> save
  methods: { save() {} },
};
</script>
"#,
    );
}

#[test]
fn components_that_a_framework_finds_by_folder() {
    check(
        r#"
//- uni/pages.json
{}
//- uni/components/uni-card/uni-card.vue
<template><view /></template>
//- uni/pages/home.vue
<template><uni-card /></template>     <!-- -> uni/components/uni-card/uni-card.vue uni-card -->
//- site/nuxt.config.ts
export default {};
//- site/components/base/Button.vue
<template><uni-card /></template>     <!-- -> ? -->
//- site/app.vue
<template><BaseButton /></template>   <!-- -> site/components/base/Button.vue Button -->
"#,
    );
}

#[test]
fn svelte_blocks_handlers_and_runes() {
    check(
        r#"
//- Row.svelte
<li>row</li>
//- parts.js
export { default as Row } from "./Row.svelte";
//- App.svelte
<script lang="ts">
  import { writable } from "svelte/store";
  import * as Parts from "./parts.js";
  class Cart { total() {} }
  class Invoice { total() {} }
  let carts = $state<Cart[]>([]);           // -> external
  const last = writable(new Invoice());     // -> external; Invoice
  async function load() { return carts[0]; }
  function save() {}
  function focus(node) {}
</script>
{#each carts as cart, index (cart.total())}                  <!-- -> Cart.total -->
  {@const same = cart}
  <Parts.Row title="a {same.total()} }" {...{ a: "}" }} />   <!-- -> Row.svelte Row; Cart.total -->
{/each}
{cart.total()}                                               <!-- -> ? -->
{#await load() then loaded}{loaded.total()}{/await}          <!-- -> load; Cart.total -->
{#if index < 1}{:else if $last.total()}{/if}                 <!-- -> Invoice.total -->
<button use:focus onclick={save} on:keyup|once={() => save()}>it's</button>   <!-- -> focus; save; save -->
{#snippet line(invoice: Invoice)}{invoice.total()}{/snippet} <!-- -> Invoice.total -->
{@render line($last)}                                        <!-- -> line -->
<style>a { color: save() }</style>
"#,
    );
}

#[test]
fn wxml_handlers_templates_and_scripts() {
    check(
        r#"
//- pages/home.js
Page({                               // -> external
  data: { title: "" },
  onTap() { this.refresh(); },       // -> refresh
  refresh() {},
});
//- pages/other.js
Page({ onTap() {} });                // -> external
//- common/row.wxml
<template name="row"><text>{{ title }}</text></template>
//- common/format.wxs
function price() {}
module.exports = { price: price };
//- pages/home.wxml
<import src="/common/row.wxml" />
<wxs src="../common/format.wxs" module="format" />
<wxs module="own">module.exports.twice = function () {};</wxs>
<view bindtap="onTap" catch:touchmove="true">{{ title }}</view>   <!-- -> pages/home.js onTap ~> pages/home.js title -->
<view wx:for="{{ rows }}" class="a {{ format.price(item) }}" />   <!-- -> common/format.wxs price -->
<template is="row" data="{{ ...item }}" />                        <!-- -> common/row.wxml row -->
{{ own.twice() }}                                                 <!-- -> twice -->
"#,
    );
}
