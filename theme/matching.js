// Finds words in text, whatever their case and accents, and reads a page's text to find them in.

/**
 * The text under one heading. The first line of `text` is the heading.
 * @typedef {object} Section
 * @property {string} heading
 * @property {string} anchor Encoded.
 * @property {string} text
 * @property {string} [folded] The text as `fold` gives it.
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
    /** @type {Section[]} */
    const sections = [{ heading: document.title, anchor: "", text: "\n", pieces: [] }];
    const main = document.querySelector("main") ?? document.body;
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    let lastBlock = null;
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      const block = node.parentElement?.closest(BLOCKS);
      if (!block || node.parentElement?.closest(UNSEARCHED) || isLanguageLabel(block)) continue;
      if (block !== lastBlock && block.matches(HEADINGS)) {
        sections.push({ heading: block.textContent ?? "", anchor: block.id, text: "", pieces: [] });
      } else if (block !== lastBlock || node.previousSibling?.nodeName === "BR") {
        sections[sections.length - 1].text += "\n";
      }
      lastBlock = block;
      const section = sections[sections.length - 1];
      section.pieces?.push({ node, start: section.text.length });
      section.text += block.matches("pre") ? node.data : node.data.replaceAll("\n", " ");
    }
    return sections;
  }

  /**
   * Every match of `query` as a phrase. A section that has all of its words, but not the phrase,
   * matches wherever it has the longest word.
   * @param {Section[]} sections @param {string} query @returns {Match[]} The best first.
   */
  function find(sections, query) {
    const words = fold(query.normalize()).replace(ACCENTS, "").split(/\s+/).filter(Boolean);
    if (!words.length) return [];
    const phrase = new RegExp(words.map(patternOf).join("\\s+"), "g");
    words.sort((a, b) => b.length - a.length);
    const eachWord = words.map((word) => new RegExp(patternOf(word), "g"));
    /** @type {Match[]} */
    const matches = [];
    for (const section of sections) {
      const text = (section.folded ??= fold(section.text));
      const has = (/** @type {RegExp} */ pattern) => text.search(pattern) >= 0;
      const isInTitle = (/** @type {RegExp} */ word) => {
        return fold(section.page?.title ?? "").search(word) >= 0;
      };
      const pattern = [phrase, ...eachWord].find(has);
      const isLoose = pattern !== phrase;
      if (!pattern || (isLoose && !eachWord.every((word) => has(word) || isInTitle(word))))
        continue;
      const first = matches.length;
      let number = 0;
      for (const { 0: found, index: start } of text.matchAll(pattern)) {
        const match = { section, start, end: start + found.length, number: number++, rank: 0 };
        match.rank = rankOf(match, isLoose);
        matches.push(match);
        if (matches.length > MOST) break;
      }
      // Of a site's sections, one that says it more often is more likely to be about it.
      if (section.page) matches[first].rank -= Math.min(number, 20) / 1000;
    }
    return matches.sort((a, b) => a.rank - b.rank);
  }

  /** @param {Match} match @param {boolean} isLoose Whether the words stand apart. */
  function rankOf({ section, start, end, number }, isLoose) {
    const { heading, text, page } = section;
    let rank = 2;
    if (end <= heading.length && !text.startsWith("\n")) {
      // The more of a heading the match is, the better.
      rank = (heading === page?.title ? 0 : 1) + 0.5 - (0.5 * (end - start)) / heading.length;
    }
    if (/\w/.test(text[start - 1] ?? "") && /\w/.test(text[start])) rank += 3;
    if (isLoose) rank += 6;
    // In a site, one section's many matches must not bury the other pages.
    if (page && number > 0) rank += 12;
    return rank;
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
