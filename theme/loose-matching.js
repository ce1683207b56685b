// Only in a theme with its own search.js or site.js, which may rank by `rbMatching.find` alone:
// makes that find words that stand apart too, and tell a site's pages from their sections.
(() => {
  const findPhrase = rbMatching.find;

  /** @param {Section[]} sections @param {string} phrase By section, in the order of its text. */
  function bySection(sections, phrase) {
    /** @type {Map<Section, Match[]>} */
    const groups = new Map();
    for (const match of findPhrase(sections, phrase)) {
      const group = groups.get(match.section) ?? [];
      group[match.number] = match;
      groups.set(match.section, group);
    }
    return groups;
  }

  /** @param {Section} section @param {string} word */
  function isInTitle({ page }, word) {
    return findPhrase([{ heading: "", anchor: "", text: page?.title ?? "" }], word).length > 0;
  }

  /** @param {Match[]} group All the matches of one section of a site. */
  function rankInSite(group) {
    for (const match of group) {
      const { heading, text, page } = match.section;
      const isTitle = heading === page?.title && !text.startsWith("\n");
      if (isTitle && match.end <= heading.length) match.rank -= 1;
      // One section's many matches must not bury the other pages.
      if (match.number > 0) match.rank += 12;
    }
    // A section that says it more often is more likely to be about it.
    group[0].rank -= Math.min(group.length, 20) / 1000;
  }

  /**
   * A section that has all the words, but not the phrase, matches wherever it has the longest.
   * @param {Section[]} sections @param {string} query @returns {Match[]} The best first.
   */
  rbMatching.find = (sections, query) => {
    const phrases = bySection(sections, query);
    const words = (query.match(/\S+/g) ?? []).toSorted((a, b) => b.length - a.length);
    const others = words.length > 1 ? sections.filter((section) => !phrases.has(section)) : [];
    const ofWords = words.map((word) => bySection(others, word));

    /** @param {Section} section @returns {Match[]} */
    function looseMatches(section) {
      const groups = ofWords.map((found) => found.get(section));
      const group = groups.find(Boolean);
      if (!group || !words.every((word, at) => groups[at] || isInTitle(section, word))) return [];
      return group.map((match) => ({ ...match, rank: match.rank + 6 }));
    }

    const matches = sections.flatMap((section) => {
      const group = phrases.get(section) ?? looseMatches(section);
      if (section.page && group.length) rankInSite(group);
      return group;
    });
    return matches.sort((a, b) => a.rank - b.rank);
  };
})();
