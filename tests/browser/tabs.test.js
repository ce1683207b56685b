// Tabs, marked lines and pictures for one scheme, as a reader meets them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeFindings, launch } from "./chromium.js";
import { buildSite, fence, filler, folderWith, picture } from "./pages.js";

const README = [
  "# Sample",
  "[To Linux](#linux)",
  "![Day](p.svg#only-light) ![Night](p.svg#only-dark)",
  filler,
  "## Install",
  "<!-- book: tabs -->\n### Mac",
  "Brew it.",
  "### Linux",
  `=== "Debian"\n    Apt it.\n\n=== "Arch"\n    Pacman it.`,
  "## Run",
  `::: code-group\n${fence("sh [Mac]", "open")}${fence("sh [Linux] {2}", "cd\nxdg-open")}:::`,
  filler,
].join("\n\n");
const OTHER = `# Other\n\n=== "Windows"\n    Winget.\n\n=== "Linux"\n    Snap.\n`;

const site = buildSite(folderWith(README, { "docs/other.md": OTHER, "p.svg": picture(60, 30) }));
const browser = await launch();
after(() => browser.close());

const addressOf = (path) => pathToFileURL(join(site, path)).href;

async function opened(options = {}, hash = "") {
  const page = await browser.newPage(options);
  await page.goto(addressOf("index.html") + hash);
  return page;
}

const chosen = (page) => page.locator("[role=tab][aria-selected=true]").allTextContents();
const isShown = (page, text) =>
  page.locator("main p", { hasText: text }).evaluate((element) => element.checkVisibility());

test("a choice holds for every group with that label, on other pages too", async () => {
  const page = await opened();
  assert.deepEqual(await chosen(page), ["Mac", "Debian", "Mac"]);
  assert.equal(await isShown(page, "Apt it."), false);
  const button = page.getByRole("tab", { name: "Linux" }).last();
  await button.scrollIntoViewIfNeeded();
  const before = await button.boundingBox();
  await button.click();
  assert.deepEqual(await chosen(page), ["Linux", "Debian", "Linux"]);
  assert.ok(Math.abs((await button.boundingBox()).y - before.y) < 2);
  assert.deepEqual(await axeFindings(page), []);
  await page.goto(addressOf("docs/other.html"));
  assert.deepEqual(await chosen(page), ["Linux"]);
});

test("the arrows move between tabs, and Tab leaves the row", async () => {
  const page = await opened();
  await page.getByRole("tab", { name: "Mac" }).first().focus();
  for (const [key, label] of Object.entries({ ArrowLeft: "Linux", Home: "Mac", End: "Linux" })) {
    await page.keyboard.press(key);
    assert.equal((await chosen(page))[0], label);
  }
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Debian");
});

test("a link opens the tab that it lands in", async () => {
  const linked = await opened({}, "#linux");
  const clicked = await opened();
  await clicked.getByRole("link", { name: "To Linux" }).click();
  for (const page of [linked, clicked]) {
    await page.getByRole("tab", { name: "Debian" }).waitFor();
    const { y } = await page.getByRole("tab", { name: "Linux" }).first().boundingBox();
    assert.ok(y >= 0 && y < 200, `${y}`);
  }
});

test("search opens the tabs around its match", async () => {
  const page = await opened();
  await page.keyboard.press("/");
  await page.keyboard.type("Pacman");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "Arch", selected: true }).waitFor();
  assert.ok(await isShown(page, "Pacman it."));
});

test("without script and on paper, every tab shows under its label", async () => {
  const printed = await opened();
  await printed.emulateMedia({ media: "print" });
  for (const page of [printed, await opened({ javaScriptEnabled: false })]) {
    const text = await page.locator("main").innerText();
    assert.match(text, /Mac\s+Brew it.\s+Linux\s+Debian\s+Apt it.\s+Arch\s+Pacman it./);
  }
});

test("a picture for one scheme shows only in that one", async () => {
  for (const [colorScheme, name] of Object.entries({ light: "Day", dark: "Night" })) {
    const page = await opened({ colorScheme });
    assert.equal(await page.locator("main img:visible").getAttribute("alt"), name);
  }
});
