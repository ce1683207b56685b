// Search, used in Chromium from a disk: what it forgives, what it lists, and what it fetches.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeFindings, launch, repository } from "./chromium.js";
import { build, buildSite, fence, filler, folderWith } from "./pages.js";

const browser = await launch();
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const README = "# Tool\n\nAfter the installation, set the configuration and a redirect.\n";
const documents = {
  "docs/installing.md": `# Installing\n\n${filler}## With pipx\n\nRun pipx.\n`,
  "docs/uninstall.md": "# Uninstall\n\nWhat you install with pipx, you remove with pipx.\n",
  "docs/faq.md": "# Common questions\n\nThe red fox is quick. Use a && b.\n",
  "docs/foxes.md": "# Foxes\n\nA quick fox is red, and a red fox runs.\n",
  "docs/guide/configuration.md": `# Configuration\n\nSee readSettings.\n\n## Cache\n\nOne.\n
## Cache size\n\n${fence('toml title="pantry.toml"', "size = 1")}`,
  "docs/guide/redirect.md": `# Redirect\n\n${fence("mermaid", "flowchart LR\n  a --> b")}`,
  "docs/cli.md": "# Commands\n\n| Flag | Does |\n|---|---|\n| `-n, --max-turns N` | Stops |\n",
  "docs/turns.md": `# Turns\n\n${fence("sh", "run --max-turns 3\nrun --max-turns 4")}`,
  "docs/zh.md": "# 指南\n\n这是配\n置文件的说明。\n",
};
for (let number = 0; number < 12; number++) {
  documents[`docs/notes/${number}.md`] = `# Note ${number}\n\nA pebble.\n\n${filler.repeat(30)}`;
}
const site = buildSite(folderWith(README, documents));

async function open(file, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  await page.goto(String(pathToFileURL(file)));
  return page;
}

/** Gives the rows' names. */
async function search(page, words, key = "Control+k") {
  await page.keyboard.press("Escape");
  await page.keyboard.press(key);
  await page.getByRole("combobox").fill("");
  await page.getByRole("status").getByText("Esc").waitFor({ state: "attached" });
  await page.keyboard.insertText(words);
  await page.getByRole("status").getByText(/match/).waitFor();
  return page.locator(".search li b").allInnerTexts();
}

async function landsOn(page, words) {
  await page.keyboard.press("Enter");
  await page.waitForFunction((words) => {
    const [range] = CSS.highlights.get("found") ?? [];
    const top = range?.getBoundingClientRect().top;
    return String(range) === words && top > 0 && top < innerHeight;
  }, words);
}

test("the page that is about a thing is first, however that is typed", async () => {
  const page = await open(join(site, "index.html"));
  const firsts = {
    installation: "Installing",
    "how do I install?": "Installing",
    "install pipx": "Installing › With pipx",
    redirects: "Redirect",
    configuraton: "Configuration",
    ocnfiguration: "Configuration",
    faq: "Common questions",
    '"red fox is quick"': "Common questions",
    "&&": "Common questions",
    "--max-turns": "Commands",
    settings: "Configuration",
    pantry: "Configuration › Cache size",
    配置: "指南",
    flowchart: undefined,
  };
  for (const [query, first] of Object.entries(firsts)) {
    assert.equal((await search(page, query))[0], first, query);
  }
});

/** What is rare shows only beside other pages. */
const notes = {};
for (let number = 0; number < 12; number++) {
  notes[`docs/notes/${number}.md`] = `# Note ${number}\n\nThe tool has a part.\n`;
}

test("a command leads to the page that uses it most, not to one named for the tool", async () => {
  const files = {
    ...notes,
    "docs/packages.md": `# Packages\n\n${fence("console", "$ tool add a\n$ tool add b --dev")}
${fence("sh", "tool add c\ntool add d")}\nUse \`tool add --all\` for the rest.\n`,
    "docs/editors.md": "# Using tool with editors\n\n## Tool path\n\nAdd it, after `tool add`.\n",
    "docs/shells.md": "# Tool in a shell\n\n## Hooks\n\nAdd the tool to one, and add a hook.\n",
  };
  const page = await open(join(buildSite(folderWith(README, files)), "index.html"));
  for (const query of ["tool add", "tool add --dev", "tool add a"]) {
    assert.equal((await search(page, query))[0], "Packages", query);
  }
});

test("a typo is mended even where it has the root of another word", async () => {
  const [functions, games] = ["# Functions\n\nCall one.\n", "# Games\n\nFun.\n"];
  const inSite = buildSite(folderWith(README, { "docs/a.md": functions, "docs/b.md": games }));
  const lone = build(folderWith(`${README}\n#${games}\n#${functions}`));
  for (const file of [join(inSite, "index.html"), lone]) {
    assert.equal((await search(await open(file), "funtions"))[0], "Functions");
  }
});

test("a question in another language needs no list of its fillers", async () => {
  const safety = "# Sicherheit\n\nEin Passwort schützt.\n";
  const story = "# Geschichte\n\nWo finde ich die Zeit? Die Sicherheit kam später.\n";
  const files = { ...notes, "docs/a.md": safety, "docs/b.md": story };
  const inSite = join(buildSite(folderWith(README, files)), "index.html");
  for (const file of [inSite, build(folderWith(`${README}\n#${story}\n#${safety}`))]) {
    const page = await open(file);
    assert.equal((await search(page, "Wo finde ich die Sicherheit?"))[0], "Sicherheit");
    assert.deepEqual(await search(page, "später Sicherheit"), ["Geschichte"]);
  }
});

for (const [query, mark] of [
  ["pipxx", "pipx"],
  ["pantry", "pantry"],
  ["配置", "配 置"],
]) {
  test(`${query} lands with its match in view`, async () => {
    const page = await open(join(site, "index.html"));
    await search(page, query);
    await landsOn(page, mark.replace(" ", "\n"));
  });
}

test("a result is a link, with its place in the tree and its best sections", async () => {
  const page = await open(join(site, "index.html"));
  assert.deepEqual(await search(page, "cache"), ["Configuration › Cache", "Cache size"]);
  const first = page.getByRole("option").first();
  assert.match(await first.getAttribute("href"), /guide\/configuration\.html\?search=cache#cache$/);
  assert.match(await first.locator("small").innerText(), /guide/i);
  assert.deepEqual(await axeFindings(page), []);
});

test("text is fetched only for the pages listed, and every page can be reached", async () => {
  const page = await open(join(site, "index.html"));
  assert.equal((await search(page, "pebble")).length, 5);
  assert.equal(await page.evaluate("Object.keys(rbSite.index).length"), 5);
  await page.keyboard.press("Tab");
  for (let row = 1; row < 12; row++) await page.keyboard.press("ArrowDown");
  await page.locator(".search li:nth-child(12) [aria-selected=true]").waitFor();
  assert.equal(await page.getByRole("option").count(), 12);
});

test("an open page finds the words of a later build", async () => {
  const folder = folderWith(README, { "docs/a.md": "# A\n\nWalrus.\n" });
  const page = await open(join(buildSite(folder), "index.html"));
  assert.deepEqual(await search(page, "walrus"), ["A"]);
  writeFileSync(join(folder, "docs/a.md"), "# A\n\nNarwhal.\n");
  buildSite(folder);
  assert.deepEqual(await search(page, "narwhal"), ["A"]);
  assert.deepEqual(await search(page, "walrus"), []);
});

test("on a phone, Cancel closes it", async () => {
  const page = await open(join(site, "index.html"), { width: 375, height: 700 });
  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("a lone page forgives the same slips", async () => {
  const readme = `${README}\n${filler}## Installing\n\nRun it.\n\n## Redirect rules\n\nFew.\n`;
  const page = await open(build(folderWith(readme)));
  for (const query of ["installation", "how do I install?", "isntalling"]) {
    assert.equal((await search(page, query))[0], "Installing", query);
  }
  assert.equal((await search(page, "rule, redirects"))[0], "Redirect rules");
  await landsOn(page, "Redirect");
});

const released = join(repository, "tests/released/56b7cc3/own-theme/look");
const FILES = ["search.js", "matching.js", "site.js", "layout.css"];
for (const names of [FILES, ...FILES.map((name) => [name])]) {
  test(`a site is searched with its own earlier ${names.join(", ")}`, async () => {
    const files = { ...documents, "ralph.toml": '[book]\ntheme = "look"\n' };
    for (const name of names) files[`look/${name}`] = readFileSync(join(released, name));
    const page = await open(join(buildSite(folderWith(README, files)), "index.html"));
    assert.match((await search(page, "remove", "/"))[0], /^Uninstall/);
    await landsOn(page, "remove");
    assert.deepEqual(await page.pageErrors(), []);
  });
}
