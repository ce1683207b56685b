// A site, used in Chromium: its tree, its search, and the pages that have no Markdown.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeFindings, launch, repository } from "./chromium.js";
import { build, buildSite, fence, filler, folderWith } from "./pages.js";

const browser = await launch();
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const PHONE = { width: 375, height: 700 };
const README = "# Tool\n\nIt mentions limits, and limits again.\n";
const limits = `---
redirect_from: old/caps.html
---
# Limits

${filler}## Turns

${filler}${fence("sh", "run --max-turns 3")}`;
const documents = {
  "docs/index.md": "# Guide\n\nStart here.\n\n## Some limits\n\nFew.\n",
  "docs/limits.md": limits,
  "docs/more/ja.md": "# 案内\n\nこれは設定ファイルの説明です。\n",
};
const site = buildSite(folderWith(README, documents));

async function open(folder, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  await page.route(/^https?:/, (route) => route.abort());
  await page.goto(`${pathToFileURL(folder)}/${address}`);
  return page;
}

/** Answers as GitHub Pages does, with the site under `/tool/`. No request leaves the browser. */
async function openHosted(address) {
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    const path = join(site, pathname.replace(/^\/tool\//, ""));
    if (pathname.startsWith("/tool/") && existsSync(path)) return route.fulfill({ path });
    return route.fulfill({ status: 404, path: join(site, "404.html") });
  });
  await page.goto(`https://pages.test/tool/${address}`);
  return page;
}

async function search(page, words) {
  await page.getByRole("button", { name: "Search" }).click();
  await page.keyboard.type(words);
  await page.getByRole("status").getByText(/match/).waitFor();
  return page.locator(".search li b").allInnerTexts();
}

const showsTitle = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

test("on a phone with no script, the tree and Next lead to every page", async () => {
  const page = await open(site, "index.html", { viewport: PHONE, javaScriptEnabled: false });
  await page.getByRole("button", { name: "Contents" }).click();
  await page.getByRole("link", { name: "Limits", exact: true }).click();
  await showsTitle(page, "Limits");
  assert.equal(await page.locator("a[aria-current=page]").textContent(), "Limits");
  await page.locator("a[rel=next]").click();
  await showsTitle(page, "案内");
  await page.locator(".site-home").click();
  await showsTitle(page, "Tool");
});

test("search ranks a title, then a heading, then text", async () => {
  const page = await open(site, "docs/more/ja.html");
  assert.equal(await page.evaluate("rbSite.index.length"), 0);
  const places = await search(page, "limit");
  assert.deepEqual(places, ["Limits", "Guide › Some limits", "Tool"]);
  assert.deepEqual(await axeFindings(page), []);
});

for (const words of ["--max-turns", "設定"]) {
  test(`search lands with ${words} in view, under a sub-path`, async () => {
    const page = await openHosted("docs/index.html");
    await search(page, words);
    await page.keyboard.press("Enter");
    await page.waitForFunction((words) => {
      const [range] = CSS.highlights.get("found") ?? [];
      const top = range?.getBoundingClientRect().top;
      return String(range) === words && top > 0 && top < innerHeight;
    }, words);
  });
}

test("search goes on from the match that led to this page", async () => {
  const page = await open(site, "docs/more/ja.html");
  await search(page, "limit");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await showsTitle(page, "Guide");
  await page.getByRole("button", { name: "Search" }).click();
  const chosen = page.getByRole("option", { selected: true });
  assert.match(await chosen.innerText(), /Some limits/);
});

test("Copy as Markdown gives the source, from a disk and from a host", async () => {
  for (const page of [await open(site, "docs/index.html"), await openHosted("docs/index.html")]) {
    await page.getByRole("button", { name: "Copy as Markdown" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    await page.evaluate(() =>
      document.body.appendChild(document.createElement("textarea")).focus(),
    );
    await page.keyboard.press("ControlOrMeta+V");
    assert.equal(await page.locator("textarea").inputValue(), documents["docs/index.md"]);
  }
});

test("an old address forwards, with its section", async () => {
  const page = await open(site, "old/caps.html#turns");
  await page.waitForURL(/docs\/limits\.html#turns$/);
});

test("a wrong address at any depth leads back into the site", async () => {
  const page = await openHosted("no/such/page.html");
  await page.locator('main a[href="https://pages.test/tool/index.html"]').click();
  await showsTitle(page, "Tool");
});

const releasedTheme = join(repository, "tests/released/04ec911/own-theme/look");
const FILES = ["page.html.tera", "layout.css", "page.js", "search.js", "components.css"];
for (const names of [FILES, ...FILES.map((name) => [name])]) {
  test(`a site works with its own ${names.join(", ")} from 0.1.0`, async () => {
    const files = { ...documents, "ralph.toml": '[book]\ntheme = "look"\n' };
    for (const name of names) files[`look/${name}`] = readFileSync(join(releasedTheme, name));
    const own = buildSite(folderWith(README, files));
    for (const viewport of [PHONE, { width: 1280, height: 800 }]) {
      const page = await open(own, "docs/limits.html", { viewport });
      assert.deepEqual(await page.pageErrors(), []);
      assert.equal(await page.locator(".copy-btn").count(), 1);
      assert.match((await search(page, "max-turns"))[0], /Turns$/);
      await page.keyboard.press("Escape");
      if (await page.locator(".menu-button").isVisible())
        await page.locator(".menu-button").click();
      await page.locator(".site-tree").getByText("案内").click();
      await showsTitle(page, "案内");
      await page.close();
    }
  });
}

const corpus = process.env.RALPH_BOOK_CORPUS;
const realSites = [
  ["orchestrator", ["--pages", "docs"], ["index.html", "docs/guide/configuration.html"]],
  ["mdbook-guide", ["--pages", "SUMMARY.md"], ["format/markdown.html"]],
];
for (const [name, flags, addresses] of corpus ? realSites : []) {
  test(`${name} is accessible and fits, at each width and in both colours`, async () => {
    const folder = folderWith("");
    cpSync(join(corpus, "sites", name), folder, { recursive: true });
    execFileSync("chmod", ["-R", "u+w", folder]);
    build(folder, "--out", "site", ...flags);
    for (const address of [...addresses, "404.html"]) {
      for (const [width, colorScheme] of [
        [375, "dark"],
        [1040, "light"],
        [1440, "dark"],
      ]) {
        const viewport = { width, height: 800 };
        const page = await open(join(folder, "site"), address, { viewport, colorScheme });
        if (width === 375) await page.locator(".menu-button").click();
        assert.deepEqual(await axeFindings(page), [], `${address} at ${width}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        await page.close();
      }
    }
  });
}
