// Finds words in text, whatever their case and accents, and reads a page's text to find them in.

/**
 * The text under one heading. The first line of `text` is the heading.
 * @typedef {object} Section
 * @property {string} heading
 * @property {string} anchor Encoded.
 * @property {string} text
 * @property {string} [folded] The text as `fold` gives it.
 * @property {Word[]} [words] As query.js has cut the text.
 * @property {{ node: Text, start: number }[]} [pieces] In this page: where the text is.
 * @property {{ url: string, title: string }} [page] In a site's index: whose section it is.
 */

/**
 * @typedef {object} Match
 * @property {Section} section
 * @property {number} start
 * @property {number} end
 * @property {number} number How many matches of its section come before it.
 * @property {number} rank The lowest comes first.
 */

// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbMatching = (() => {
  const ACCENTS = /[\u0300-\u036f]/g;
  /** Past so many matches only each section's first is found, so that typing stays quick. */
  const MOST = 10000;
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const BLOCKS = `${HEADINGS}, p, li, pre, td, th, dt, dd, summary, figcaption, div, main`;
  const UNSEARCHED = `nav, button, script, style, svg, math, [hidden]:not(.tab),
    .language-mermaid`;

  /** @param {string} text @returns {string} As long as `text`, so that offsets hold in both. */
  function fold(text) {
    const bare = text.replace(/[\u00c0-\u052f\u1e00-\u1fff]/g, (char) => char.normalize("NFD")[0]);
    return bare.replace(/[‘’]/g, "'").toLowerCase();
  }

  /** @param {string} word @returns {string} A pattern, which skips accents that stand apart. */
  function patternOf(word) {
    const chars = [...word].map((char) => char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
    // The source may wrap a line in the middle of a Chinese or Japanese word.
    const gap = /[\u3040-\u9fff]/.test(word) ? " ?" : "";
    return chars.join(`${ACCENTS.source}*${gap}`);
  }

  /** @param {Element} block @returns {boolean} Whether it only names the language of code. */
  function isLanguageLabel(block) {
    if (!block.matches(".code-block-header")) return false;
    const code = block.parentElement?.querySelector("pre code");
    return Boolean(code?.classList.contains(`language-${block.firstChild?.textContent}`));
  }

  /** @returns {Section[]} */
  function readPage() {
    /** @type {Section} */
    let section = { heading: document.title, anchor: "", text: "\n", pieces: [] };
    const sections = [section];
    const main = document.querySelector("main") ?? document.body;
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    let lastBlock = null;
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      const block = node.parentElement?.closest(BLOCKS);
      if (!block || node.parentElement?.closest(UNSEARCHED) || isLanguageLabel(block)) continue;
      if (block !== lastBlock && block.matches(HEADINGS)) {
        section = { heading: block.textContent ?? "", anchor: block.id, text: "", pieces: [] };
        sections.push(section);
      } else if (block !== lastBlock || node.previousSibling?.nodeName === "BR") {
        section.text += "\n";
      }
      lastBlock = block;
      section.pieces?.push({ node, start: section.text.length });
      section.text += block.matches("pre") ? node.data : node.data.replaceAll("\n", " ");
    }
    return sections;
  }

  /** @param {Section[]} sections @param {string} phrase @returns {Match[]} The best first. */
  function find(sections, phrase) {
    const words = fold(phrase.normalize()).replace(ACCENTS, "").match(/\S+/g);
    if (!words) return [];
    const pattern = new RegExp(words.map(patternOf).join("\\s+"), "g");
    /** @type {Match[]} */
    const matches = [];
    for (const section of sections) {
      const text = (section.folded ??= fold(section.text));
      let number = 0;
      for (const { 0: found, index: start } of text.matchAll(pattern)) {
        const end = start + found.length;
        matches.push({ section, start, end, number: number++, rank: rankOf(section, start, end) });
        if (matches.length > MOST) break;
      }
    }
    return matches.sort((a, b) => a.rank - b.rank);
  }

  /** @param {Section} section @param {number} start @param {number} end */
  function rankOf({ heading, text }, start, end) {
    const isInHeading = end <= heading.length && !text.startsWith("\n");
    // The more of a heading the match is, the better.
    const rank = isInHeading ? 1.5 - (end - start) / heading.length / 2 : 2;
    return start && /\w\w/.test(text.slice(start - 1, start + 1)) ? rank + 3 : rank;
  }

  /** @param {Match} match Of a section that `readPage` gave. @returns {Range | undefined} */
  function rangeOf({ section, start, end }) {
    const first = section.pieces?.findLast((piece) => piece.start <= start);
    const last = section.pieces?.findLast((piece) => piece.start < end);
    if (!first || !last) return undefined;
    const range = new Range();
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  }

  return { MOST, readPage, find, rangeOf };
})();
