// A real daemon, a browser, and for each test a project of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

/** Only a test that fails waits this long. */
const PATIENCE_MS = 60_000;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fgd-page-")));
export const home = join(scratch, "home");
/** @type {import("playwright-core").Browser} */
let browser;

/** @param {string[]} words */
export const fgd = (...words) =>
  execFileSync(process.env.FGD ?? "fgd", words, { env: { ...process.env, FGD_HOME: home }, encoding: "utf8" });

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  fgd("stop");
  rmSync(scratch, { recursive: true });
});

/**
 * Makes a project of these files, and opens its page.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} files
 * @param {Record<string, string>} [route]
 */
export async function open(context, files, route = {}) {
  const root = mkdtempSync(join(scratch, "my shop "));
  /**
   * Replaces a file in one step, so that the page never sees half of it.
   * @param {string} path
   * @param {string} text
   */
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(scratch, "next"), text);
    renameSync(join(scratch, "next"), join(root, path));
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  fgd("index", root);

  const page = await browser.newPage({ colorScheme: "light" });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  const address = () => JSON.parse(fgd("ui", root, "--json")).page_url;
  await page.goto([address(), ...Object.entries(route).map((entry) => new URLSearchParams([entry]))].join("&"));
  return {
    page,
    root,
    write,
    address,
    heading: (/** @type {string} */ name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor(),
    panel: (/** @type {string} */ name) => page.getByRole("region", { name, exact: true }),
    link: (/** @type {string} */ name) => page.getByRole("link", { name, exact: true }),
    node: (/** @type {string} */ title) => page.locator(".node", { has: page.getByText(title, { exact: true }) }),
    /** @type {(...words: string[]) => void} */
    git: (...words) => void execFileSync("git", ["-C", root, "-c", "user.name=t", "-c", "user.email=t@example.test", ...words], { stdio: "pipe" }),
  };
}

/**
 * @param {number} count
 * @param {(index: number) => string} line
 */
export const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

export const MARKUP = "<img src=x onerror=alert(1)>";
export const SHOP = {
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
export const TOTAL = { file: "shop/cart.py", symbol: "Cart.total" };
