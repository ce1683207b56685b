// The drawer, the breadcrumb, and what a page remembers. Pages are served, since a browser keeps
// none from a disk for Back.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { axeFindings, launch } from "./chromium.js";
import { buildSite, fence, filler, folderWith } from "./pages.js";

const WIDE_FLOW = `flowchart LR\n${[..."abcdefgh"].map((name) => `Step_${name}`).join(" --> ")}`;
const SETUP = [
  "# Setup",
  "[A link that reaches right across the screen of a phone, and wraps](../../README.md)",
  filler,
  "<!-- book: collapse -->\n## Details",
  `${filler}Deep inside.\n\n${filler}`,
  "## Drawings",
  fence("mermaid", WIDE_FLOW),
  `So $\\color{black}{x}$ and $${"a + ".repeat(60)}b$.`,
  "| Name | What it does | Why |\n|---|---|---|",
].join("\n\n");
const ROW = `| **Backpressure** | ${"Many words. ".repeat(20)} | ${"More of them. ".repeat(20)} |`;
const files = { "docs/guide/setup.md": `${SETUP}\n${ROW}\n`, "docs/guide/use.md": "# Use\n" };
// So many pages that a folder starts closed.
for (let number = 0; number < 45; number++) files[`docs/notes/${number}.md`] = `# Note ${number}\n`;
const site = buildSite(folderWith("# Tool\n", files));

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const server = createServer(async ({ url }, response) => {
  const path = new URL(url, "http://localhost").pathname;
  const body = await readFile(join(site, path)).catch(() => "");
  response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const browser = await launch();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(async () => {
  await browser.close();
  server.close();
});

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };

async function opened(options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  await page.goto(`http://127.0.0.1:${server.address().port}/docs/guide/setup.html`);
  return page;
}

/** Goes back, and makes sure that the page came out of the browser's memory. */
async function goBackToKeptPage(page, leave) {
  await page.evaluate(() => {
    addEventListener("pageshow", ({ persisted }) => (globalThis.wasKept = persisted));
  });
  await leave();
  await page.evaluate(() => setTimeout(() => history.back()));
  const wasKept = () => page.evaluate(() => globalThis.wasKept).catch(() => false);
  for (let tries = 0; tries < 300 && !(await wasKept()); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.ok(await wasKept());
}

const isDrawerOpen = (page) => page.evaluate(() => !!document.querySelector(":popover-open"));

test("the breadcrumb leads from the front page to this one", async () => {
  const page = await opened();
  const steps = await page.locator(".breadcrumb li").allTextContents();
  assert.deepEqual(steps.map((step) => step.trim()), ["Home", "Guide", "Setup"]);
  assert.deepEqual(await axeFindings(page), []);
  await page.locator(".breadcrumb").getByText("Home").click();
  await page.waitForURL("**/index.html");
  assert.equal(await page.locator(".breadcrumb").count(), 0);
});

test("the drawer is one list that holds the focus, and a tap beside it only closes it", async () => {
  const page = await opened(PHONE);
  const link = await page.getByText("A link that reaches").boundingBox();
  await page.locator(".menu-button").tap();
  await page.locator(".menu-head button:focus").waitFor();
  assert.ok(await page.locator("li:has(> .tree-current)").getByText("Drawings").isVisible());
  assert.deepEqual(await axeFindings(page), []);
  for (const key of ["Shift+Tab", ...Array(12).fill("Tab")]) {
    await page.keyboard.press(key);
    assert.equal(await page.locator(".menu :focus").count(), 1);
  }
  await page.mouse.move(360, 400);
  await page.mouse.wheel(0, 500);
  await page.touchscreen.tap(330, link.y + 10);
  await page.locator(".menu-button:focus").waitFor();
  assert.deepEqual([await isDrawerOpen(page), await page.evaluate(() => scrollY)], [false, 0]);
  assert.match(page.url(), /setup.html$/);

  await page.locator(".menu-button").tap();
  await page.getByRole("button", { name: "Close" }).tap();
  assert.equal(await isDrawerOpen(page), false);
});

test("Back finds the drawer closed, and the colours that were chosen since", async () => {
  const page = await opened(PHONE);
  await goBackToKeptPage(page, async () => {
    await page.locator(".menu-button").tap();
    await page.locator(".site-tree").getByText("Use").tap();
    await page.waitForURL("**/use.html");
    await page.locator(".theme-switch").tap();
  });
  assert.equal(await isDrawerOpen(page), false);
  assert.equal(await page.evaluate(() => document.documentElement.dataset.theme), "dark");
});

test("a reload inside an opened fold keeps the place", async () => {
  const page = await opened();
  await page.locator("main summary").first().click();
  const inside = page.getByText("Deep inside.");
  await inside.evaluate((element) => element.scrollIntoView());
  const { y } = await inside.boundingBox();
  await page.reload();
  assert.ok(Math.abs((await inside.boundingBox()).y - y) < 2);
});

test("a folder of the tree stays open on the next page", async () => {
  const page = await opened();
  await page.locator(".site-tree summary", { hasText: "Notes" }).click();
  await page.locator(".site-tree").getByText("Use").click();
  await page.waitForURL("**/use.html");
  assert.ok(await page.locator(".site-tree").getByText("Note 0").isVisible());
});

test("a button enlarges a diagram, which can then fit the screen, and Back closes it", async () => {
  const page = await opened(PHONE);
  const width = async () => (await page.locator("dialog[open] svg").boundingBox()).width;
  await page.getByRole("button", { name: "Enlarge" }).tap();
  assert.ok((await width()) > 700);
  await page.getByRole("button", { name: "Fit to screen" }).tap();
  assert.ok((await width()) < 375);
  await page.evaluate(() => history.back());
  await page.locator("dialog.enlarged").waitFor({ state: "detached" });
  assert.match(page.url(), /setup.html$/);
});

test("formulas and tables can be read in the dark and on a narrow screen", async () => {
  const page = await opened({ viewport: { width: 768, height: 700 }, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 768);
  const colour = await page.locator("math mi").first().evaluate((x) => getComputedStyle(x).color);
  assert.match(colour, /^oklch\(0\.8 /);
  await page.setViewportSize(PHONE.viewport);
  const word = page.getByText("Backpressure");
  assert.equal(await word.evaluate((element) => element.getClientRects().length), 1);
});
