// The CommonMark examples, compared as the browser reads them, without the theme's wrappers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import spec from "commonmark-spec";
import { launch } from "./chromium.js";
import { build, folderWith } from "./pages.js";

/** The examples that differ on purpose. */
const DIFFERENT = {
  "an unknown tag is dropped": [150, 163, 201, 491, 524, 536, 613, 614, 615, 617],
  "an attribute outside the allowlist is dropped": [152, 153, 154, 164, 169, 616],
  "script, style and textarea are shown as text": [170, 171, 172, 173, 176, 178],
  "a tag that is left open ends with its block": [148, 187, 344, 476, 477, 494, 630, 631, 642, 643],
  "a bare address is a link": [602, 606, 608, 611, 612],
  "a picture always has an alt attribute": [475],
};

/** Runs in the browser. */
function outline(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const root = body.querySelector("main[data-ralph-book]") ?? body;
  root.querySelectorAll(".inline-toc, .heading-link, .code-block-header").forEach((extra) => extra.remove());
  root.querySelector("h1")?.remove();
  const wrappers = "header, .code-block, .table-wrapper, .details-content, .section-icon, [class^=token-]";
  root.querySelectorAll(wrappers).forEach((wrapper) => wrapper.replaceWith(...wrapper.childNodes));
  const blocks = /\s*(<\/?(?:p|ul|ol|li|blockquote|h\d|hr|br|pre|div|table|tbody|tr|td)\b[^>]*>)\s*/g;
  const write = (node) => {
    if (![Node.TEXT_NODE, Node.ELEMENT_NODE].includes(node.nodeType)) return "";
    if (node.nodeType === Node.TEXT_NODE) {
      return node.parentElement.closest("pre") ? encodeURIComponent(node.data) : node.data.replaceAll("<", "&lt;");
    }
    const isOurs = ({ name }) => ["loading", "tabindex", "data-seal"].includes(name) || (name === "id" && /^H\d/.test(node.tagName));
    const attributes = [...node.attributes].filter((one) => !isOurs(one)).map(({ name, value }) => ` ${name}="${value}"`);
    const tag = node.tagName === "FIGURE" ? "p" : node.localName;
    return `<${tag}${attributes.sort().join("")}>${[...node.childNodes].map(write).join("")}</${tag}>`;
  };
  // A picture's title becomes its caption.
  root.querySelectorAll("figcaption").forEach((caption) => {
    caption.parentElement.querySelector("img").title = caption.textContent;
    caption.remove();
  });
  const text = [...root.childNodes].map(write).join("");
  return text.replace(/[ \t\n]+/g, " ").replace(blocks, "$1").trim();
}

test("the CommonMark examples pass, but for the listed ones", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const differing = new Map();
  for (const { number, markdown, html } of spec.tests) {
    const [source, expected] = [markdown, html].map((text) => text.replaceAll("→", "\t"));
    const built = readFileSync(build(folderWith(`# Title\n\n***\n\n${source}`)), "utf8");
    // The page leaves out the newline that ends a code block.
    const wanted = await page.evaluate(outline, `<h1></h1><hr>${expected.replaceAll("\n</code></pre>", "</code></pre>")}`);
    const found = await page.evaluate(outline, built);
    if (found !== wanted) differing.set(number, `${number}: ${JSON.stringify(source)}\n  ${wanted}\n  ${found}`);
  }
  const listed = Object.values(DIFFERENT).flat();
  assert.deepEqual([...differing].filter(([number]) => !listed.includes(number)).map(([, report]) => report).join("\n"), "");
  assert.deepEqual(listed.filter((number) => !differing.has(number)), []);
  context.diagnostic(`${spec.tests.length - differing.size} of ${spec.tests.length} are the same`);
});
