// Only in a site whose theme has its own search.js: gives it the whole text of every page.
(() => {
  // The theme's own site.js may have these already.
  if (typeof rbSite !== "object" || "sections" in rbSite) return;

  /** @type {Promise<Section[]> | undefined} */
  let loading;

  /** @returns {Promise<Section[]>} */
  async function loadSections() {
    await rbSiteSearch.refresh();
    const reading = [];
    for (const count of rbSiteSearch.pieces.index.texts) {
      for (let left = count; left > 0; left--) reading.push(rbSiteSearch.readPage(reading.length));
    }
    const pages = await Promise.all(reading);
    return pages.flatMap((page) => page.sections.map((section) => ({ ...section, page })));
  }

  function sections() {
    if (!loading) {
      loading = loadSections();
      loading.catch(() => (loading = undefined));
    }
    return loading;
  }

  addEventListener("rb:rebuilt", () => (loading = undefined));

  /** @param {Match} match @param {string} query */
  function addressOf(match, query) {
    return rbSiteSearch.addressOf(match.section.page?.url ?? "", match, query);
  }

  /** @param {Match[]} matches @param {string} query @returns {number} -1 if none led here. */
  function indexOfShown(matches, query) {
    if (!location.search) return -1;
    return matches.findIndex((match) => addressOf(match, query).href === location.href);
  }

  /** @param {Match} match @param {string} query */
  function goTo(match, query) {
    rbSiteSearch.goTo(addressOf(match, query));
  }

  const arrivalQuery = new URLSearchParams(location.search).get("search");
  const { canSearch } = rbSiteSearch;
  Object.assign(rbSite, { arrivalQuery, canSearch, sections, indexOfShown, goTo });
})();
