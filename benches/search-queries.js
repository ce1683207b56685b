// Makes the queries that a reader would type to find a page: its title, with the usual slips.

/** @typedef {{ kind: string, text: string, addresses: string[] }} Query */

/** @param {string} word @param {number} seed Swaps, drops, doubles or replaces one letter. */
function mistyped(word, seed) {
  const at = seed % (word.length - 1);
  const [one, other] = [word[at], word[at + 1]];
  const slips = [other + one, other, one + one + other, (one === "x" ? "z" : "x") + other];
  return word.slice(0, at) + slips[(seed >> 1) % slips.length] + word.slice(at + 2);
}

/** @param {string} word */
function inOtherNumber(word) {
  if (word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  if (/[^s]s$/.test(word)) return word.slice(0, -1);
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(word) ? `${word}es` : `${word}s`;
}

/** @param {{ address: string, title: string }[]} pages @returns {Query[]} */
export function queriesFor(pages) {
  /** @type {Map<string, string[]>} Any of the pages that share a title is the right one. */
  const byTitle = new Map();
  for (const { address, title } of pages) {
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
    if (words) byTitle.set(words.join(" "), [...(byTitle.get(words.join(" ")) ?? []), address]);
  }
  const queries = [];
  for (const [seed, [title, addresses]] of [...byTitle].entries()) {
    const words = title.split(" ");
    const [longest] = words.toSorted((a, b) => b.length - a.length);
    const texts = {
      title,
      reordered: words.length > 1 && words.toReversed().join(" "),
      plural: title.replace(/[a-z]{3,}$/, inOtherNumber),
      typo: longest.length > 4 && title.replace(longest, mistyped(longest, seed)),
      question: `${["how do I", "what is the", "where are"][seed % 3]} ${title}?`,
    };
    for (const [kind, text] of Object.entries(texts)) {
      if (text && (kind === "title" || text !== title)) queries.push({ kind, text, addresses });
    }
  }
  return queries;
}
