// Only in a site: "Copy as Markdown", and the tree's scroll position.
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbSite = (() => {
  /** @typedef {[anchor: string, heading: string, text: string]} IndexedSection */
  /** @typedef {[url: string, title: string, own: IndexedSection[], trail: string[]]} IndexedPage */

  /** @type {{ pages: IndexedPage[] }[]} Filled by `_book/search-N.js`. */
  const index = [];
  /** @type {string[]} Filled by `_book/markdown-N.js`. */
  const markdown = [];

  const tree = () => /** @type {HTMLElement | null} */ (document.querySelector(".site-tree"));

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

  return { index, markdown };
})();
