// An open page follows the project, and disturbs neither its reader nor the daemon's other clients.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fgd, home, open, SHOP, TOTAL } from "./site.js";

const BODY = "(self, items):\n        prices = [item.price for item in items]\n        return round(sum(prices), 2)\n";

test("the open symbol is followed through a rename, and never swapped for a namesake", async (context) => {
  const invoice = "class Invoice:\n    def total(self): ...\n";
  const cart = (/** @type {string} */ name) => `${invoice}class Cart:\n    size = 0\n    def ${name}${BODY}`;
  const { page, write, heading } = await open(context, { "cart.py": cart("total") }, { file: "cart.py", symbol: "Cart.total" });
  await heading("Cart.total");
  write("cart.py", cart("amount"));
  await heading("Cart.amount");
  await page.getByText("this was Cart.total in cart.py").waitFor();
  assert.match(page.url(), /symbol=Cart\.amount/);

  write("cart.py", `${invoice}    def amount(self): ...\nclass Cart:\n    size = 0\n`);
  await page.getByRole("alert").getByText("cart.py has no Cart.amount now.").waitFor();
  await page.getByRole("link", { name: "Open cart.py" }).click();
  await heading("cart.py");
});

test("the open symbol is followed into another file", async (context) => {
  const text = `def total${BODY}`;
  const { page, write, heading } = await open(context, { "a.py": text }, { file: "a.py", symbol: "total" });
  await heading("total");
  write("a.py", "import os\n");
  write("b.py", text);
  await page.getByRole("link", { name: "b.py:1-3" }).waitFor();
});

test("lines added above an overload leave it open", async (context) => {
  const text = "class Log {\n  void put(int number) {}\n  void put(String text) {}\n}\n";
  const { page, write, link } = await open(context, { "Log.java": text }, { file: "Log.java", symbol: "Log.put", line: "3" });
  await link("Log.java:3-3").waitFor();
  write("Log.java", `\n${text}`);
  await link("Log.java:4-4").waitFor();
  assert.match((await page.locator(".source").textContent()) ?? "", /String text/);
});

test("edits and others' notes arrive, and leave a draft and the focus alone", async (context) => {
  const { page, root, write, node, panel } = await open(context, SHOP, TOTAL);
  const draft = page.getByRole("textbox", { name: "Note" });
  await draft.fill("half");
  write("refund.py", "from shop.cart import Cart\ndef refund(cart: Cart):\n    return -cart.total()\n");
  await node("refund").waitFor();
  fgd("remember", "Cart.total", "from an agent", "--root", root);
  await panel("Notes").getByText("from an agent").waitFor();
  await page.keyboard.type(" written");

  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete note" }).click();
  await panel("Notes").getByText("0 notes").waitFor();
  assert.equal(await draft.inputValue(), "half written");

  await page.locator(".source a").focus();
  write("shop/cart.py", `\n\n${SHOP["shop/cart.py"]}`);
  await page.locator("[data-line='8'] a:focus").waitFor();
});

test("a removed project stays removed until it is registered again", async (context) => {
  const { page, root, heading } = await open(context, SHOP, TOTAL);
  await heading("Cart.total");
  fgd("remove", root);
  await page.getByText("is not a registered project").waitFor();
  await page.reload();
  await page.getByText("is not a registered project").waitFor();
  assert.ok(!fgd("status", "--json").includes(root));
  await page.getByRole("button", { name: "Register it" }).click();
  await page.getByText("4 source files").waitFor();
});

test("a daemon that does not answer is reported, until it does", async (context) => {
  const { page, heading } = await open(context, SHOP, TOTAL);
  await heading("Cart.total");
  /** @type {(value: unknown) => void} */
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/projects*", (route) => released.then(() => route.continue()));
  await page.getByRole("alert").getByText("not answering").waitFor();
  release(undefined);
  await page.locator("#state").getByText("ready").waitFor();
});

test("a stopped daemon is explained, and the next one's address leads back to the place", async (context) => {
  const { page, address, heading, node } = await open(context, SHOP, TOTAL);
  const isKept = page.waitForResponse((response) => Boolean(response.request().postData()?.includes("symbol=tax_on")));
  await node("tax_on").click();
  await isKept;
  fgd("stop");
  await page.locator("#outage", { hasText: "fgd has stopped" }).waitFor();
  await node("Cart.total").click();
  await page.locator("main").getByText("Run fgd ui").waitFor();
  await page.goto(address());
  await heading("tax_on");
});

test("the page leaves a notice for the agent that it is meant for", async (context) => {
  const { page, root, address } = await open(context, SHOP);
  fgd("stop");
  const caches = readdirSync(home, { recursive: true, encoding: "utf8" }).filter((path) => /index[^/]*\.sqlite/.test(path));
  for (const path of caches) rmSync(join(home, path));
  await page.goto(address());
  await page.getByText("4 source files").waitFor();
  await page.locator("#state").getByText("ready").waitFor();
  assert.match(fgd("calls", "tax_on", "--root", root), /rebuilt/);
});
