// Only in a site: the search index, "Copy as Markdown", and the tree's scroll position.
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbSite = (() => {
  /** @typedef {[anchor: string, heading: string, text: string]} IndexedSection */
  /** @typedef {[address: string, title: string, sections: IndexedSection[]]} IndexedPage */

  /** @type {{ count: number, pages: IndexedPage[] }[]} Filled by `_book/search-N.js`. */
  const index = [];
  /** @type {string[]} Filled by `_book/markdown-N.js`. */
  const markdown = [];
  /** @type {Promise<Section[]> | undefined} */
  let loading;
  const arrival = new URLSearchParams(location.search);

  const tree = () => /** @type {HTMLElement | null} */ (document.querySelector(".site-tree"));
  const root = () => tree()?.dataset.root ?? "";

  /** @param {string} src Unlike `fetch`, a script loads from a disk too. */
  function loadScript(src) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = src;
      script.addEventListener("load", resolve);
      script.addEventListener("error", reject);
      document.head.append(script);
    });
  }

  /** @returns {Promise<Section[]>} */
  async function loadIndex() {
    const loadPart = (/** @type {number} */ number) => {
      return loadScript(`${root()}${tree()?.dataset.search ?? "_book"}/search-${number}.js`);
    };
    await loadPart(0);
    await Promise.all(Array.from({ length: index[0].count - 1 }, (_, at) => loadPart(at + 1)));
    /** @type {Section[]} */
    const all = [];
    for (const [address, title, own] of index.flatMap((part) => part.pages)) {
      const page = { url: root() + address, title };
      // A title from the settings or the front matter may be in no heading.
      if (!own.some(([, heading]) => heading === title)) own.unshift(["", title, ""]);
      for (const [anchor, heading, text] of own) {
        all.push({ page, anchor, heading, text: `${heading}\n${text}` });
      }
    }
    return all;
  }

  /** @returns {Promise<Section[]>} Of every page. The first call loads them. */
  function sections() {
    if (!loading) {
      loading = loadIndex();
      loading.catch(() => (loading = undefined));
    }
    return loading;
  }

  /** @param {Match} match @param {string} query @returns {URL} It tells the page what to show. */
  function addressOf({ section, number }, query) {
    const url = new URL(section.page?.url ?? "", document.baseURI);
    url.search = String(new URLSearchParams({ search: query, match: String(number + 1) }));
    url.hash = section.anchor;
    return url;
  }

  /** @param {Match[]} matches @param {string} query @returns {number} -1 if none led here. */
  function indexOfShown(matches, query) {
    if (!location.search) return -1;
    return matches.findIndex((match) => addressOf(match, query).href === location.href);
  }

  /** @param {Match} match @param {string} query */
  function goTo(match, query) {
    const url = addressOf(match, query);
    if (url.pathname !== location.pathname) return location.assign(url);
    rbPlace.remember();
    history.pushState(null, "", url);
    showMatch();
  }

  /** Shows the match that the address names. */
  function showMatch() {
    const asked = new URLSearchParams(location.search);
    const query = asked.get("search");
    if (!query) return;
    const anchor = decodeURIComponent(location.hash.slice(1));
    const all = rbMatching.readPage();
    const named = all.filter((section) => section.anchor === anchor);
    // The index also counts the words of a page's title, so the section may have only some.
    const words = query.split(/\s+/).sort((a, b) => b.length - a.length);
    for (const attempt of [query, ...words]) {
      const matches = rbMatching.find(named.length ? named : all, attempt);
      const wanted = matches.find(({ number }) => number + 1 === Number(asked.get("match")));
      const range = matches.length ? rbMatching.rangeOf(wanted ?? matches[0]) : undefined;
      if (range) return rbPlace.showMatch(range);
    }
  }

  /** @param {HTMLAnchorElement} link @returns {Promise<string>} */
  async function markdownAt(link) {
    const { script, position } = link.dataset;
    if (location.protocol === "file:" && script) {
      await loadScript(script);
      return markdown[Number(position)];
    }
    const response = await fetch(link.href);
    if (!response.ok) throw new Error(`${link.href}: ${response.status}`);
    return response.text();
  }

  function addMarkdownButton() {
    const link = document.querySelector("a.markdown-link");
    if (!(link instanceof HTMLAnchorElement)) return;
    link.replaceWith(rbClipboard.button(rbWord("copy_markdown"), () => markdownAt(link)));
  }

  /** A folder that the reader has opened or closed stays so, unless it holds the current page. */
  function keepFoldersOpen() {
    /** @param {Element | null | undefined} item @returns {string} The labels that lead to it. */
    const nameOf = (item) => {
      if (!item) return "ralph-book-folder";
      const label = item.querySelector("a, summary, span")?.textContent;
      return `${nameOf(item.parentElement?.closest("li"))}/${label}`;
    };
    try {
      for (const folder of tree()?.querySelectorAll("li > details") ?? []) {
        const key = nameOf(folder.parentElement);
        const state = sessionStorage.getItem(key);
        if (state && !folder.parentElement?.querySelector(".tree-current")) {
          folder.toggleAttribute("open", state === "open");
        }
        folder.children[0].addEventListener("click", () => {
          sessionStorage.setItem(key, folder.hasAttribute("open") ? "closed" : "open");
        });
      }
    } catch {
      // Storage is switched off.
    }
  }

  /** From page to page the tree stays where it was, as long as the current page is in view. */
  function keepTreeStill() {
    const KEY = "ralph-book-tree";
    const nav = tree();
    if (!nav) return;
    try {
      nav.scrollTop = Number(sessionStorage.getItem(KEY));
      addEventListener("pagehide", () => sessionStorage.setItem(KEY, String(nav.scrollTop)));
    } catch {
      // Storage is switched off.
    }
    const current = nav.querySelector(".tree-current")?.getBoundingClientRect();
    const view = nav.getBoundingClientRect();
    if (current && (current.top < view.top || current.bottom > view.bottom)) {
      nav.scrollTop += current.top - view.top - view.height / 2;
    }
  }

  addEventListener("DOMContentLoaded", () => {
    addMarkdownButton();
    keepFoldersOpen();
    keepTreeStill();
  });
  addEventListener("load", () => {
    // After a reload or Back, the reader may be far from the match. The timer lets the browser go
    // to the section first.
    if (rbPlace.isFirstVisit()) setTimeout(showMatch);
  });

  return {
    index,
    markdown,
    arrivalQuery: arrival.get("search"),
    canSearch: () => Boolean(tree()),
    sections,
    indexOfShown,
    goTo,
  };
})();
