// Every file, symbol and row can be reached, and a link leads where it says.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fgd, lines, open, SHOP, TOTAL } from "./site.js";

test("a symbol's edges lead both ways, and to the line of a use", async (context) => {
  const { page, heading, node } = await open(context, SHOP, TOTAL);
  await node("tax_on").click();
  await heading("tax_on");
  await page.goBack();
  await node("checkout").click();
  await page.locator(".marked", { hasText: "Cart().total()" }).getByRole("link", { name: "total" }).click();
  await heading("Cart.total");
});

test("Enter opens the first hit of what is typed, whatever results are on show", async (context) => {
  const { page, heading } = await open(context, SHOP, { query: "report" });
  await page.locator(".results").getByText("def report").waitFor();
  for (const name of ["tax_on", "checkout"]) {
    await page.keyboard.press("/");
    await page.keyboard.type(`${name}\n`);
    await heading(name);
  }
});

test("the map leads to loose files, to tests and past its first parts, and the tree to any file", async (context) => {
  const many = Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`m${index}.py`, "def run(): ...\n"]));
  const files = { ...SHOP, ...many, "test_all.py": "def test_all(): ...\n", "docs/deep/guide.md": "Read me.\n" };
  const { page, heading, node, link } = await open(context, files);
  await node("(root)").click();
  await page.getByRole("button", { name: "Show more parts" }).click();
  await node("test_all.py").click();
  await heading("test_all.py");

  await link("Files").click();
  await heading("Files");
  await page.getByRole("button", { name: "docs" }).press("Enter");
  await page.getByRole("button", { name: "deep" }).press("Enter");
  await link("guide.md").press("Enter");
  await page.locator(".source", { hasText: "Read me." }).waitFor();
});

test("a nested repository's folder opens its own files, and registers nothing", async (context) => {
  const files = { "main.py": "def outer(): ...\n", "inner/main.py": "def nested(): ...\n" };
  const { page, root, git, panel, link } = await open(context, files);
  git("init");
  git("init", "inner");
  await link("Files").click();
  await page.goto(`${page.url().replace("&view=files", "")}&folder=inner`);
  await page.getByRole("heading", { level: 1, name: "/inner" }).waitFor();
  await panel("Files").getByRole("link", { name: "main.py" }).click();
  await page.locator(".source", { hasText: "def nested" }).waitFor();
  assert.ok(!fgd("status", "--json").includes(`${root}/inner"`));
});

test("an arrow lists its imports, and the cycles agree with the map", async (context) => {
  const ring = Object.fromEntries(Array.from({ length: 13 }, (_, index) => [`ring/m${index}.py`, "def late():\n    import ring.hub\n"]));
  const hub = lines(13, (index) => `import ring.m${index}`);
  const { page, node, panel, heading } = await open(context, { ...SHOP, ...ring, "ring/hub.py": hub });
  await node("reports").waitFor();
  assert.deepEqual((await page.locator(".node.cyclic .title").allTextContents()).sort(), ["billing", "shop"]);
  await panel("Import cycles").getByText("Folders that import each other").waitFor();
  const cycle = page.locator("details", { hasText: "function-level" });
  await cycle.locator("summary").click();
  assert.equal(await cycle.getByRole("link", { name: "→ ring/hub.py" }).count(), 13);

  await panel("Map").getByRole("link", { name: "reports → shop" }).press("Enter");
  await panel("Imports from reports into shop").getByRole("link").click();
  await heading("reports/daily.py");
  await page.locator(".marked", { hasText: "from shop.checkout" }).waitFor();
});

test("long outlines, files and lines all have a way to their end", async (context) => {
  const text = `${lines(150, (index) => `def f${index}(): ...`)}${"\n".repeat(900)}WIDE = "${"a b ".repeat(10_000)}end"\nLAST = 1`;
  const { page, panel } = await open(context, { "long.py": text }, { file: "long.py" });
  await page.getByRole("button", { name: "Show more symbols" }).click();
  await panel("Outline").getByText("f149").waitFor();
  await page.getByRole("button", { name: "Show more later lines" }).click();
  await page.locator("[data-line='1051']", { hasText: 'a b end"' }).waitFor();
  await page.locator("[data-line='1052']", { hasText: "LAST = 1" }).waitFor();
});

test("a symbol shows all its notes, each whole", async (context) => {
  const { page, root, panel } = await open(context, SHOP, TOTAL);
  const bodies = [`${"word ".repeat(300)}the end`, ...lines(10, (index) => `note ${index}`).trim().split("\n")];
  for (const body of bodies) fgd("remember", "Cart.total", body, "--root", root);
  await panel("Notes").getByText("11 notes").waitFor();
  assert.deepEqual((await page.locator(".note p").allTextContents()).sort(), bodies.sort());
});

test("two uses of one name on a line lead each to its own target", async (context) => {
  const classes = "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n";
  const files = { "app.py": `${classes}def main():\n    print("é😀"); A().run(); B().run()\n` };
  const { page, heading } = await open(context, files, { file: "app.py", symbol: "main" });
  for (const [index, name] of ["A.run", "B.run"].entries()) {
    await heading("main");
    await page.locator(".source").getByRole("link", { name: "run" }).nth(index).click();
    await heading(name);
    await page.goBack();
  }
});

test("an excerpt that starts in a docstring has the colours of the whole file", async (context) => {
  const text = `"""\n${lines(1100, () => "if prose")}"""\nimport os\n`;
  const { page } = await open(context, { "doc.py": text }, { file: "doc.py", at: "1103" });
  await page.locator(".marked").waitFor();
  assert.deepEqual(await page.locator(".source .keyword").allTextContents(), ["import"]);
});

test("going back finds the scroll position and the focus as they were", async (context) => {
  const text = `def first(): ...\n${"\n".repeat(300)}first()\n`;
  const { page, heading } = await open(context, { "app.py": text }, { file: "app.py" });
  const use = page.locator(".source a");
  await use.focus();
  const scrolled = () => page.locator(".source").evaluate((pane) => pane.scrollTop);
  const before = await scrolled();
  await page.keyboard.press("Enter");
  await heading("first");
  await page.goBack();
  await heading("app.py");
  assert.ok(before > 0);
  assert.equal(await scrolled(), before);
  assert.equal(await page.locator(":focus").textContent(), "first");
});

test("a narrow window cuts nothing off, and keeps the map's text readable", async (context) => {
  const { page, link, panel, node } = await open(context, SHOP, TOTAL);
  await page.setViewportSize({ width: 420, height: 800 });
  await panel("Callers and callees").locator(".chip", { hasText: "tax_on" }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
  await link("Map").click();
  const title = await node("shop").locator(".title").boundingBox();
  assert.ok(title && title.height >= 11);
});
