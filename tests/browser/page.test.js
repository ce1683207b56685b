// The built page, used in a real browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeFindings, launch, repository } from "./chromium.js";
import { pictures, sample as everything } from "./page-sample.js";
import { build, filler, folderWith } from "./pages.js";

const browser = await launch();
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

const sample = build(
  folderWith(`# Sample

[Into the fold](#deep)

\`\`\`sh
echo "a <b>"
\`\`\`

\`\`\`console
$ ls \\
  -l
output
$ cat <<END
> a
> END
\`\`\`

## First

${filler}
### Below first

${filler}
## Second

<!-- book: collapse "Hidden at first" -->
### Folded

${filler}
#### Deep

A rare *capy*bara lives here.

\`\`\`
${"wide ".repeat(60)}printedcode
\`\`\`

## Third

${filler}`),
);

/** Nothing leaves the machine: `requests` lists what the page asked of others. */
async function open(file, options = {}, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const [errors, requests] = [[], []];
  page.on("pageerror", (error) => errors.push(error));
  await page.route(/^https?:/, (route) => (requests.push(route.request().url()), route.abort()));
  await page.goto(pathToFileURL(file) + hash);
  assert.deepEqual(errors, []);
  return Object.assign(page, { asked: requests });
}

async function copied(page, index) {
  await page.locator(".copy-btn").nth(index).click();
  await page.locator(".copy-btn").nth(index).getByText("Copied", { exact: true }).waitFor();
  await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
  await page.keyboard.press("ControlOrMeta+V");
  return page.locator("textarea").last().inputValue();
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return element.checkVisibility() && top >= 0 && top < innerHeight;
  });

test("copy gives the code, and only the commands of a session", async () => {
  const page = await open(sample);
  assert.equal(await copied(page, 0), 'echo "a <b>"');
  assert.equal(await copied(page, 1), "ls \\\n  -l\ncat <<END\na\nEND");
  assert.deepEqual(page.asked, []);
});

test("copy works over plain http", async () => {
  const page = await browser.newPage();
  await page.route("**/*", (route) =>
    route.fulfill({ contentType: "text/html", body: readFileSync(sample) }),
  );
  await page.goto("http://plain.test/");
  assert.equal(await page.evaluate(() => navigator.clipboard), undefined);
  assert.equal(await copied(page, 0), 'echo "a <b>"');
});

test("without scripts there are no idle buttons, and the contents are open", async () => {
  const page = await open(sample, { javaScriptEnabled: false });
  assert.equal(await page.getByRole("button").count(), 0);
  assert.ok(await page.locator(".toc-link", { hasText: "Below first" }).isVisible());
});

test("search finds text in a collapsed section, from the keyboard", async () => {
  const page = await open(sample);
  await page.keyboard.press("/");
  await page.keyboard.type("CAPYBARA rare");
  assert.equal(await page.getByRole("option").innerText(), "Deep\nA rare capybara lives here.");
  assert.deepEqual(await axeFindings(page), []);
  await page.keyboard.press("Enter");
  assert.ok(await isInView(page.locator("main p", { hasText: "capybara" })));
  await page.keyboard.press("/");
  await page.keyboard.type("(<zq>");
  assert.equal(await page.getByRole("status").innerText(), "No matches");
});

test("the contents follow the scroll and open the current section", async () => {
  const page = await open(sample);
  const below = page.locator(".toc-link", { hasText: "Below first" });
  assert.equal(await below.isVisible(), false);
  for (const [id, text, isOpen] of [
    ["below-first", "Below first", true],
    ["third", "Third", false],
  ]) {
    await page.mouse.wheel(0, (await page.locator(`#${id}`).boundingBox()).y - 20);
    await page.locator(".toc-link[aria-current]", { hasText: text }).waitFor();
    assert.equal(await below.isVisible(), isOpen);
  }
});

test("a link into a collapsed section opens it", async () => {
  assert.ok(await isInView((await open(sample, {}, "#deep")).locator("#deep")));
  const page = await open(sample);
  await page.getByText("Into the fold").click();
  assert.ok(await isInView(page.locator("#deep")));
});

test("printing shows collapsed sections and whole lines, with or without scripts", async () => {
  for (const javaScriptEnabled of [true, false]) {
    const page = await open(sample, { javaScriptEnabled });
    const text = execFileSync("pdftotext", ["-", "-"], {
      input: await page.pdf(),
      encoding: "utf8",
    });
    assert.match(text, /capybara[^]*printedcode/);
    assert.equal(await page.locator("details[open]").count(), 0);
  }
});

test("the switch overrides the system's colours, and is remembered", async () => {
  const page = await open(sample, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 50);
  assert.equal(await isDark(), true);
  await page.getByRole("button", { name: "Dark theme" }).click();
  assert.equal(await isDark(), false);
  await page.reload();
  assert.equal(await isDark(), false);
});

test("the first tab stop skips to the text, and a phone has inline contents", async () => {
  const page = await open(sample, { viewport: { width: 375, height: 700 } });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.match(page.url(), /#rb:main$/);
  assert.ok(await page.locator(".inline-toc").isVisible());
});

test("without scripts, a phone still opens the contents", async () => {
  const viewport = { width: 375, height: 700 };
  const page = await open(sample, { viewport, javaScriptEnabled: false });
  await page.getByRole("button", { name: "Contents" }).click();
  assert.ok(await page.locator(".toc-link", { hasText: "Below first" }).isVisible());
});

test("paper has the last of eight columns", async () => {
  const row = (cell) => `|${[..."abcdefgh"].map(cell).join("|")}|\n`;
  const table =
    row((name) => name) + row(() => "-") + row((name) => `\`a_long_name_for_${name}9\``);
  const page = await open(build(folderWith(`# Wide\n\n${table}`)));
  const text = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf(), encoding: "utf8" });
  assert.equal(text.match(/9/g).length, 8);
});

test("paper has the light variant of a picture, whatever the switch says", async () => {
  const named = (name) => pictures["day.svg"].replace("Words", name);
  const files = { ...pictures, "day.svg": named("Daylight"), "night.svg": named("Midnight") };
  const page = await open(build(folderWith(everything, files)), { colorScheme: "dark" });
  await page.getByRole("button", { name: "Dark theme" }).dblclick();
  const text = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf(), encoding: "utf8" });
  assert.match(text, /Daylight/);
  assert.doesNotMatch(text, /Midnight/);
});

test("a collapsed heading that holds a link is accessible, and keeps the link", async () => {
  const page = await open(build(folderWith(everything, pictures)), {}, "#deep");
  assert.deepEqual(await axeFindings(page), []);
  assert.ok(await page.getByRole("link", { name: "a link", exact: true }).isVisible());
});

test("bars and indents follow the direction of their text", async () => {
  const page = await open(build(folderWith("# כותרת\n\n> ציטוט\n\n- פריט\n\nEnglish.\n")));
  const styleOf = (tag, name) => {
    return page
      .locator(`main ${tag}`)
      .last()
      .evaluate((at, name) => getComputedStyle(at)[name], name);
  };
  assert.equal(await styleOf("blockquote", "borderRightWidth"), "3px");
  assert.equal(await styleOf("ul", "paddingLeft"), "0px");
  assert.equal(await styleOf("p", "direction"), "ltr");
});

const corpus = process.env.RALPH_BOOK_CORPUS;
const real = corpus
  ? ["playbook", "readmes/fzf", "readmes/just", "readmes/ripgrep"].map((name) => join(corpus, name))
  : [];
for (const source of [
  join(repository, "content"),
  join(repository, "tests/released/04ec911/format-1"),
  ...real,
]) {
  const name = source.split("/").at(-1);
  test(`${name} is accessible and fits, wide, narrow, light and dark`, async () => {
    const folder = folderWith("");
    cpSync(source, folder, { recursive: true });
    execFileSync("chmod", ["-R", "u+w", folder]);
    const file = build(folder, "--force");
    for (const width of [375, 1280]) {
      for (const colorScheme of ["light", "dark"]) {
        const page = await open(file, { viewport: { width, height: 800 }, colorScheme });
        await page.evaluate(() =>
          document.querySelectorAll("details").forEach((fold) => (fold.open = true)),
        );
        assert.deepEqual(await axeFindings(page), [], `${width} ${colorScheme}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        await page.close();
      }
    }
  });
}
