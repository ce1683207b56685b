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
  for (const extra of root.querySelectorAll(".inline-toc, .heading-link, .code-block-header")) {
    extra.remove();
  }
  root.querySelector("h1")?.remove();
  const wrappers = "header, .code-block, .table-wrapper, .details-content, .section-icon";
  const colours = "[class^=token-], c-c, c-d, c-f, c-k, c-m, c-n, c-s, c-t, c-v";
  for (const wrapper of root.querySelectorAll(`${wrappers}, ${colours}`)) {
    wrapper.replaceWith(...wrapper.childNodes);
  }
  // A picture's title becomes its caption.
  for (const caption of root.querySelectorAll("figcaption")) {
    caption.parentElement.querySelector("img").title = caption.textContent;
    caption.remove();
  }

  function write(node) {
    if (node.nodeType === Node.TEXT_NODE) {
      const isCode = node.parentElement.closest("pre");
      return isCode ? encodeURIComponent(node.data) : node.data.replaceAll("<", "&lt;");
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const ours = ["loading", "tabindex"];
    if (/^H\d/.test(node.tagName)) ours.push("id");
    const attributes = [...node.attributes]
      .filter(({ name }) => !ours.includes(name))
      .map(({ name, value }) => ` ${name}="${value}"`);
    const tag = node.tagName === "FIGURE" ? "p" : node.localName;
    const inside = [...node.childNodes].map(write).join("");
    return `<${tag}${attributes.sort().join("")}>${inside}</${tag}>`;
  }

  const blockTag = /\s*(<\/?(?:p|ul|ol|li|blockquote|h\d|hr|br|pre|div|t[a-z]+)\b[^>]*>)\s*/g;
  const text = [...root.childNodes].map(write).join("");
  return text.replace(/[ \t\n]+/g, " ").replace(blockTag, "$1").trim();
}

test("the CommonMark examples pass, but for the listed ones", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const listed = Object.values(DIFFERENT).flat();
  const surprises = [];
  for (const { number, markdown, html } of spec.tests) {
    const [source, expected] = [markdown, html].map((text) => text.replaceAll("→", "\t"));
    const built = readFileSync(build(folderWith(`# Title\n\n***\n\n${source}`)), "utf8");
    // The page leaves out the newline that ends a code block.
    const trimmed = expected.replaceAll("\n</code></pre>", "</code></pre>");
    const wanted = await page.evaluate(outline, `<h1></h1><hr>${trimmed}`);
    const found = await page.evaluate(outline, built);
    const differs = found !== wanted;
    if (differs !== listed.includes(number)) {
      surprises.push(`${number}: ${JSON.stringify(source)}\n  ${wanted}\n  ${found}`);
    }
  }
  assert.equal(surprises.join("\n"), "");
  context.diagnostic(`${spec.tests.length - listed.length} of ${spec.tests.length} are the same`);
});
