// Diagrams, formulas and GitHub's other ways, as a reader meets them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { axeFindings, launch } from "./chromium.js";
import { build, fence, folderWith, picture } from "./pages.js";

const FLOW = `flowchart LR
  a["A label that is long enough to wrap, with <b>bold</b> in it"] -->|then| b[WWWWWWWWWWWWWWWWWWWW]
  b --> c["An indented
      second_line_that_cannot_be_broken_anywhere"] --> d[日本語のラベル]
  style b fill:#222`;

const README = [
  "# Sample",
  fence("mermaid", FLOW),
  fence("mermaid", "sequenceDiagram\n  Ann->>Bo: Hello\n  Note over Bo: Thinks"),
  `So $x^2$, and\n\n$$${"a + ".repeat(60)}b$$`,
  fence("math", "\\frac{1}{2}"),
  "> שלום\n>\n> - עולם",
  '<img src="bar.svg" width="100%" height="4" alt="">',
].join("\n\n");

const address = pathToFileURL(build(folderWith(README, { "bar.svg": picture(40, 20) }))).href;
const browser = await launch();
after(() => browser.close());

async function opened(options) {
  const page = await browser.newPage(options);
  await page.goto(address);
  return page;
}

/** Runs in the browser. */
function labelsOutsideTheirBoxes() {
  const outside = [];
  for (const label of document.querySelectorAll(".diagram .node foreignObject")) {
    const range = document.createRange();
    range.selectNodeContents(label.querySelector("p"));
    const text = range.getBoundingClientRect();
    const box = label.closest(".node").querySelector("rect").getBoundingClientRect();
    const fitsAcross = text.left >= box.left && text.right <= box.right;
    const fitsDown = text.top >= box.top && text.bottom <= box.bottom;
    if (!fitsAcross || !fitsDown) outside.push(label.textContent);
  }
  return outside;
}

/** How much red the first label has, from 0 to 255. */
async function labelBrightness(page) {
  const label = page.locator(".diagram .node p").first();
  const colour = await label.evaluate((element) => getComputedStyle(element).color);
  return Number(colour.match(/\d+/)[0]);
}

test("labels fit their boxes, and are dark on paper and light on a dark screen", async () => {
  const page = await opened({ colorScheme: "dark" });
  assert.deepEqual(await page.evaluate(labelsOutsideTheirBoxes), []);
  assert.ok((await labelBrightness(page)) > 180);
  assert.deepEqual(await axeFindings(page), []);
  await page.emulateMedia({ media: "print" });
  assert.ok((await labelBrightness(page)) < 80);
  await page.emulateMedia({ media: "screen", colorScheme: "light" });
  assert.ok((await labelBrightness(page)) < 80);
  assert.deepEqual(await axeFindings(page), []);
});

test("a diagram's source can be opened and copied", async () => {
  const page = await opened({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByText("Diagram source").first().click();
  await page.locator(".diagram .copy-btn").first().click();
  assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trimEnd(), FLOW);
});

test("on a phone nothing widens the page, and a tap enlarges a diagram", async () => {
  const page = await opened({ viewport: { width: 375, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.locator(".diagram-drawing").first().click();
  assert.ok((await page.locator("dialog[open] svg").boundingBox()).width > 700);
});

test("a Hebrew quote has its bar on the right, and a thin picture stays thin", async () => {
  const page = await opened();
  const bars = await page.locator("main blockquote").evaluate((quote) => {
    const { borderLeftWidth, borderRightWidth } = getComputedStyle(quote);
    return { left: parseFloat(borderLeftWidth), right: parseFloat(borderRightWidth) };
  });
  assert.ok(bars.right > bars.left);
  assert.equal((await page.locator("main img").boundingBox()).height, 4);
});
