// What each view shows.

import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { MARKUP, open, SHOP, TOTAL } from "./site.js";

test("changes shows what an edit broke and the tests to run, until it is committed", async (context) => {
  const files = { ...SHOP, "tests/test_report.py": "from reports.daily import report\ndef test_report():\n    report()\n" };
  const { page, git, write, panel, link } = await open(context, files);
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  await link("Changes").click();
  await page.getByText("No change was seen.").waitFor();
  write("billing/tax.py", SHOP["billing/tax.py"].replace("(amount)", "(amount, rate)"));
  await panel("Broken").getByText("return tax_on(10)").waitFor();
  await panel("Tests to run").getByText("test_report", { exact: true }).waitFor();
  git("commit", "-am", "Add a rate");
  await page.getByText("No change was seen.").waitFor();
});

test("a route leads to its clients, its handler and the calls below", async (context) => {
  const server = `from fastapi import FastAPI
from shop.checkout import checkout
app = FastAPI()
@app.post("/api/orders")
def order():
    return checkout()
@app.get("/api/health")
def health(): ...
`;
  const client = 'export function buy() {\n  return fetch("/api/orders", { method: "POST" });\n}\n';
  const files = { ...SHOP, "requirements.txt": "fastapi\n", "server.py": server, "web/buy.js": client };
  const { page, panel, heading } = await open(context, files, { view: "routes" });
  await panel("HTTP routes").getByRole("textbox").fill("orders");
  await page.keyboard.press("Enter");
  await page.getByText("1 route", { exact: true }).waitFor();
  await page.getByRole("link", { name: "/api/orders" }).click();
  await heading("order");
  await panel("Reached from").getByText("buy", { exact: true }).waitFor();
  await panel("Leads to").locator(".nested .nested").getByText("tax_on").click();
  await heading("tax_on");
});

test("references keeps proved uses, possible uses and mentions apart", async (context) => {
  const files = { ...SHOP, "loose.py": "def guess(row):\n    return row.total()\n", "jobs.yaml": "run: total\n" };
  const { panel, link } = await open(context, files, TOTAL);
  await link("References").click();
  await panel("Proved").getByText("Cart().total()").waitFor();
  await panel("Possible uses").getByText("row.total()").waitFor();
  await panel("Mentions").getByText("run: total").waitFor();
});

test("unused code is listed, and leads to its source", async (context) => {
  const main = 'def used(): ...\ndef _forgotten(): ...\nif __name__ == "__main__":\n    used()\n';
  const { panel, heading } = await open(context, { "main.py": main }, { view: "unused" });
  await panel("Unused").getByRole("link").click();
  await heading("_forgotten");
});

test("markup in source and in notes stays text", async (context) => {
  const { page } = await open(context, SHOP, TOTAL);
  await page.getByRole("textbox", { name: "Note" }).fill(MARKUP);
  await page.getByRole("button", { name: "Add" }).click();
  for (const place of [".note", ".source", ".uses"]) await page.locator(place, { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

test("the projects are listed with their state, in light and in dark", async (context) => {
  const { page, root, link } = await open(context, SHOP);
  await page.getByText("4 source files").waitFor();
  await link("fgd").click();
  await page.locator(".card", { hasText: basename(root) }).getByText(/^ready/).waitFor();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: /light and dark/ }).click();
  assert.notEqual(await background(), light);
});
