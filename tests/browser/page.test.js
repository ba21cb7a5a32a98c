// Drives the page of a real daemon, on a project made up here.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";

const MARKUP = "<img src=x onerror=alert(1)>";
const FILES = {
  "shop/cart.py": `from billing.tax import tax_on

class Cart:
    def total(self):
        label = "${MARKUP}"
        return tax_on(10)
`,
  "shop/checkout.py": `from shop.cart import Cart

def checkout():
    return Cart().total(), "${MARKUP}"
`,
  "billing/tax.py": "import shop.cart\n\ndef tax_on(amount):\n    return amount // 5\n",
  "reports/daily.py": "from shop.checkout import checkout\n\ndef report():\n    checkout()\n",
};

const scratch = mkdtempSync(join(tmpdir(), "fgd-page-"));
const root = join(scratch, "my shop");
const environment = { ...process.env, FGD_HOME: join(scratch, "home") };

/** @param {string[]} words */
const fgd = (...words) => execFileSync(process.env.FGD ?? "fgd", words, { env: environment, encoding: "utf8" });

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
let address = "";
/** @type {string[]} */
let faults = [];

before(async () => {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  fgd("index", root);
  address = JSON.parse(fgd("ui", root, "--json")).page_url;
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

beforeEach(async () => {
  faults = [];
  page = await browser.newPage({ colorScheme: "light" });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(address).origin || faults.push(request.url()));
  await page.goto(address);
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

after(async () => {
  await browser?.close();
  fgd("stop");
  rmSync(scratch, { recursive: true });
});

/** @param {string} name */
const heading = (name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();

/** @param {string} title */
const node = (title) => page.locator(".node", { has: page.getByText(title, { exact: true }) });

async function openTotal() {
  await page.getByRole("searchbox").fill("total");
  await page.locator(".results").getByText("Cart.total", { exact: true }).click();
  await heading("Cart.total");
}

test("search, open a symbol, follow its edges both ways, and go back", async () => {
  await openTotal();
  await node("tax_on").click();
  await heading("tax_on");
  await page.goBack();
  await node("checkout").click();
  await heading("checkout");
  await page.locator(".source a", { hasText: "total" }).click();
  await heading("Cart.total");
});

test("an edit arrives without a reload", async () => {
  await openTotal();
  appendFileSync(join(root, "shop/checkout.py"), "\ndef refund(cart: Cart):\n    return -cart.total()\n");
  await node("refund").waitFor();
  await page.locator(".uses").getByText("return -cart.total()").waitFor();
});

test("markup in source and in notes stays text", async () => {
  await openTotal();
  await page.getByRole("textbox", { name: "Note" }).fill(MARKUP);
  await page.getByRole("button", { name: "Add" }).click();
  for (const place of [".note", ".source", ".uses"]) await page.locator(place, { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);

  await page.getByRole("link", { name: "Notes" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.locator(".results").getByRole("button", { name: "Delete note" }).click();
  await page.getByText("There are no notes yet.").waitFor();
});

test("the map marks the folders in a cycle, and leads to files", async () => {
  await node("reports").waitFor();
  assert.deepEqual((await page.locator(".node.cyclic .title").allTextContents()).sort(), ["billing", "shop"]);
  assert.equal(await page.locator(".graph .edge.cyclic").count(), 1);
  await node("shop").click();
  await node("cart.py").click();
  await heading("shop/cart.py");
  await page.locator(".source", { hasText: "class Cart:" }).waitFor();
});

test("the projects are listed with their state, in light and in dark", async () => {
  await page.getByRole("link", { name: "fgd" }).click();
  await page.locator(".card", { hasText: "my shop" }).getByText(/^ready/).waitFor();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: /light and dark/ }).click();
  assert.notEqual(await background(), light);
});

test("a symbol that is gone is explained", async () => {
  await page.goto(`${address}&symbol=${encodeURIComponent("shop/cart.py#Cart.totl")}`);
  await page.getByRole("alert").getByText("Did you mean").waitFor();
});
