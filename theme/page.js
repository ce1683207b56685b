// The theme switch, the contents, and links within the page. The page reads whole without it.
(() => {
  const root = document.documentElement;
  const THEME_KEY = "ralph-book-theme";
  /** Code of up to so many characters fits on a phone's line. */
  const SHORT_CODE = 24;
  /** A section is the current one once its heading is within so many pixels of the top. */
  const READING_LINE = 120;

  /** @param {(storage: Storage) => void} use Storage throws where it is switched off. */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // The choice then lasts for this visit.
    }
  }

  function showChosenTheme() {
    withStorage((storage) => (root.dataset.theme = storage.getItem(THEME_KEY) ?? ""));
  }

  // Before the first paint, so that a chosen theme does not flash. The reader may also have chosen
  // on a later page, and come back to this one as the browser kept it.
  showChosenTheme();
  addEventListener("pageshow", showChosenTheme);

  function addThemeSwitch() {
    const tools = document.createElement("div");
    tools.className = "page-tools";
    tools.innerHTML = `<button type="button" class="theme-switch">
      <svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="8" cy="8" r="6.2"/>
      <path d="M8 1.8a6.2 6.2 0 0 1 0 12.4z" fill="currentColor"/></svg></button>`;
    const button = tools.children[0];
    button.ariaLabel = rbWord("dark_theme");
    const system = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const showState = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      const choice = isDark() ? "light" : "dark";
      root.dataset.theme = choice;
      withStorage((storage) => storage.setItem(THEME_KEY, choice));
      showState();
    });
    system.addEventListener("change", showState);
    addEventListener("pageshow", showState);
    showState();
    const bar = document.querySelector(".page-bar");
    if (bar) bar.after(tools);
    else document.querySelector(".toc-sidebar")?.prepend(tools);
  }

  /** Done here so that it reaches kept blocks too, whose bytes a build never changes. */
  function adjustArticle() {
    for (const code of document.querySelectorAll("main code:not(pre *)")) {
      if ((code.textContent ?? "").length <= SHORT_CODE) code.classList.add("unbroken");
    }
    for (const scroller of document.querySelectorAll("pre, .table-wrapper")) {
      scroller.setAttribute("tabindex", "0");
    }
  }

  /** @param {string} hash @returns {Element | undefined} As GitHub finds it. */
  function targetOf(hash) {
    let id = hash.slice(1);
    try {
      id = decodeURIComponent(id);
    } catch {
      // A lone percent sign stands for itself.
    }
    const bare = id.replace(/^user-content-/, "");
    for (const name of id ? [id, bare, bare.toLowerCase()] : []) {
      const target = document.getElementById(name) ?? document.getElementsByName(name)[0];
      if (target) return target;
    }
    return undefined;
  }

  /** Goes where the address points, if the browser could not. */
  function showTarget() {
    const target = targetOf(location.hash);
    if (!target) return;
    const wasFolded = rbPlace.openSectionsAround(target);
    if (wasFolded || !target.matches(":target")) target.scrollIntoView();
  }

  function followLinks() {
    const target = targetOf(location.hash);
    if (rbPlace.isFirstVisit()) {
      showTarget();
      // In WebKit, pictures that load above the target push it away.
      const landedAt = scrollY;
      addEventListener("load", () => {
        if (scrollY === landedAt) showTarget();
      });
    } else if (target) {
      rbPlace.openSectionsAround(target);
    }
    addEventListener("hashchange", () => {
      // An entry that has a place is one that the reader came back to.
      if (!history.state?.place) showTarget();
    });
    addEventListener("click", ({ target: clicked, ctrlKey, metaKey, shiftKey }) => {
      const link = clicked instanceof Element ? clicked.closest("a") : null;
      if (!link?.getAttribute("href")?.startsWith("#") || ctrlKey || metaKey || shiftKey) return;
      /** @type {HTMLElement | null} */ (link.closest(":popover-open"))?.hidePopover();
      rbPlace.remember();
      // The browser adds no entry for a link to the address that it is at.
      if (link.href === location.href) history.pushState(null, "");
      // Scrolling before the browser's own jump would change the place that it records.
      setTimeout(showTarget);
    });
  }

  /** @typedef {{ link: HTMLAnchorElement, heading: Element }} Entry */

  /** @param {Entry[]} entries @returns {Entry | undefined} That of the section being read. */
  function currentEntry(entries) {
    const shown = entries.filter(({ heading }) => !rbPlace.isFolded(heading));
    const topOf = (/** @type {Entry} */ entry) => entry.heading.getBoundingClientRect().top;
    const isAtEnd = scrollY > 0 && scrollY + innerHeight > root.scrollHeight - 2;
    if (!isAtEnd) return shown.findLast((entry) => topOf(entry) < READING_LINE);
    // The last sections may be too short to reach the top.
    const asked = shown.find((entry) => entry.link.hash === location.hash && topOf(entry) >= 0);
    return asked ?? shown.findLast((entry) => topOf(entry) < innerHeight);
  }

  /** @param {Element} nav @param {HTMLAnchorElement} [link] */
  function markCurrent(nav, link) {
    if (link?.hasAttribute("aria-current")) return;
    nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
    for (const item of nav.querySelectorAll("li")) {
      item.classList.toggle("is-open", item.contains(link ?? null));
    }
    if (!link) return;
    link.setAttribute("aria-current", "location");
    const offset = link.offsetTop - nav.scrollTop;
    if (offset < 0 || offset > nav.clientHeight - 60) {
      nav.scrollTop = link.offsetTop - nav.clientHeight / 2;
    }
  }

  function followScroll() {
    const nav = document.querySelector(".toc-sidebar nav:not(.site-tree)");
    if (!nav) return;
    nav.classList.add("follows-scroll");
    /** @type {Entry[]} */
    const entries = [];
    for (const link of nav.querySelectorAll("a")) {
      const heading = targetOf(link.hash);
      if (heading) entries.push({ link, heading });
    }
    const update = () => markCurrent(nav, currentEntry(entries)?.link);
    for (const event of ["scroll", "resize", "hashchange"]) addEventListener(event, update);
    addEventListener("toggle", update, true);
    update();
  }

  addEventListener("DOMContentLoaded", () => {
    addThemeSwitch();
    adjustArticle();
    followLinks();
    followScroll();
  });
})();
