// Only in a site: gives the search dialog a row for each page, and for its next best sections.

/**
 * @param {HTMLInputElement} input @param {RowMaker} row @param {() => void} renew Searches afresh.
 * @returns {Source | undefined} None if the template leaves out what the index needs.
 */
// oxlint-disable-next-line no-unused-vars -- search.js uses it.
function rbSiteResults(input, row, renew) {
  const SECTIONS_OF_A_PAGE = 3;

  /** @param {string} tag @param {string} textContent */
  const saying = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  /** @param {Result} result @param {string} query */
  function rowsOfPage({ url, title, trail, answers }, query) {
    const good = answers.filter(({ share }) => share >= 0.75 * answers[0].share);
    return good.slice(0, SECTIONS_OF_A_PAGE).map(({ matches: [match], hits }, position) => {
      const address = rbSiteSearch.addressOf(url, match, query);
      const item = row(match, hits, address.href, () => rbSiteSearch.goTo(address));
      const [name, { heading }] = [item.querySelector("b"), match.section];
      if (!heading) name?.append(title);
      else if (position === 0 && heading !== title) name?.prepend(`${title} › `);
      if (position === 0 && trail.length) name?.before(saying("small", trail.join(" › ")));
      item.className = position ? "search-section" : "search-page";
      return item;
    });
  }

  /** @param {string} query @returns {Promise<Listing>} */
  async function search(query) {
    const { count, unknown, next } = await rbSiteSearch.search(query);
    return {
      left: count,
      next: async () => (await next()).map((result) => rowsOfPage(result, query)),
      remarks: unknown.flatMap((word) => [" · ", saying("del", word)]),
    };
  }

  /** @param {HTMLAnchorElement[]} links */
  function shown(links) {
    const index = links.findIndex(({ href }) => href === location.href);
    return index < 0 ? undefined : index;
  }

  if (!rbSiteSearch.canSearch()) return undefined;
  // A preview has built another page. A closed dialog searches afresh when it opens.
  addEventListener("rb:rebuilt", () => input.checkVisibility() && renew());
  input.value = new URLSearchParams(location.search).get("search") ?? "";
  return { label: "search_site", refresh: rbSiteSearch.refresh, search, shown };
}
