// Only in a preview: reloads a tab when what it shows has changed, keeps the reader's place, and
// shows what is wrong.
(() => {
  /**
   * @typedef {object} News
   * @property {number} turn When the last build ended.
   * @property {string[]} changed The files that have changed since the tab last heard.
   * @property {string} error
   * @property {string[]} warnings
   *
   * @typedef {object} Place
   * @property {number} scroll
   * @property {{ name: string, top: number }[]} landmarks Passages in and around the view.
   * @property {{ name: string, isOpen: boolean }[]} folds
   */

  const { changes = "", file = "", served = "" } = document.currentScript?.dataset ?? {};
  const storageKey = `ralph-book-place:${location.pathname}`;
  const PASSAGES = "main :is(h1, h2, h3, h4, h5, h6, p, li, tr, pre, dt, dd, figure)";
  const LANDMARKS_EACH_WAY = 20;

  /**
   * Names elements by their text, since an edit shifts their positions.
   * @template {Element} T
   * @param {Iterable<T>} elements
   * @param {(element: T) => string} textOf
   * @returns {Map<string, T>}
   */
  function byName(elements, textOf) {
    const named = new Map();
    const repeats = new Map();
    for (const element of elements) {
      const text = textOf(element).slice(0, 200);
      const repeat = (repeats.get(text) ?? 0) + 1;
      repeats.set(text, repeat);
      named.set(`${repeat} ${text}`, element);
    }
    return named;
  }

  function folds() {
    return byName(document.querySelectorAll("details"), (fold) => {
      const title = fold.querySelector(".summary-title") ?? fold.querySelector("summary");
      return title?.textContent ?? "";
    });
  }

  function passages() {
    let section = "";
    return byName(document.querySelectorAll(PASSAGES), (passage) => {
      if (passage instanceof HTMLHeadingElement) section = passage.id;
      return `${section} ${passage.textContent}`;
    });
  }

  /** From the top of the view downwards, then upwards: the first that survives an edit is used. */
  function landmarks() {
    const above = [];
    const below = [];
    for (const [name, passage] of passages()) {
      if (passage.checkVisibility?.() === false) continue;
      const { top, bottom } = passage.getBoundingClientRect();
      if (bottom <= 0) above.push({ name, top });
      else below.push({ name, top });
    }
    const nearestAbove = above.slice(-LANDMARKS_EACH_WAY).toReversed();
    return [...below.slice(0, LANDMARKS_EACH_WAY), ...nearestAbove];
  }

  /** @returns {Place} */
  function currentPlace() {
    return {
      scroll: scrollY,
      landmarks: scrollY > 0 ? landmarks() : [],
      folds: [...folds()].map(([name, fold]) => ({ name, isOpen: fold.open })),
    };
  }

  /** @param {Place} place */
  function reopenFolds(place) {
    const wasOpen = new Map(place.folds.map(({ name, isOpen }) => [name, isOpen]));
    const now = [...folds()];
    // A renamed section is still the one in its position.
    const byPosition = now.length === place.folds.length ? place.folds : [];
    for (const [index, [name, fold]] of now.entries()) {
      fold.open = wasOpen.get(name) ?? byPosition[index]?.isOpen ?? fold.open;
    }
  }

  /**
   * @param {Place} place
   * @returns {boolean} Whether the page has that place.
   */
  function scrollBackTo(place) {
    const now = passages();
    for (const { name, top } of place.landmarks) {
      const passage = now.get(name);
      if (passage) {
        scrollBy({ top: passage.getBoundingClientRect().top - top, behavior: "instant" });
        return true;
      }
    }
    scrollTo({ top: place.scroll, behavior: "instant" });
    return place.landmarks.length === 0;
  }

  /** @type {Place | null} */
  const placeBefore = JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
  sessionStorage.removeItem(storageKey);
  /** @type {number | null} Where the view was left, if this page lacks the reader's place. */
  let strandedAt = null;
  let isReloading = false;

  function restore() {
    if (!placeBefore) return;
    strandedAt = scrollBackTo(placeBefore) ? null : scrollY;
  }

  function reload() {
    // An editor may empty the file before it writes it, and the place has to outlast that page.
    const place = strandedAt === scrollY ? placeBefore : currentPlace();
    sessionStorage.setItem(storageKey, JSON.stringify(place));
    isReloading = true;
    history.scrollRestoration = "manual";
    location.reload();
  }

  /** The site's files that this tab shows, or has failed to load. */
  const shownFiles = new Set([decodeURIComponent(file)]);

  function noteShownFiles() {
    const addresses = performance.getEntriesByType("resource").map((resource) => resource.name);
    for (const element of document.querySelectorAll("[src], link[rel=stylesheet]")) {
      addresses.push(element.getAttribute("src") ?? element.getAttribute("href") ?? "");
    }
    for (const address of addresses) {
      try {
        const url = new URL(address, location.href);
        if (url.origin !== location.origin) continue;
        shownFiles.add(decodeURIComponent(url.pathname.slice(1)));
      } catch {
        // What is no address names none of the site's files.
      }
    }
  }

  const BOX_STYLE = `
    position: fixed;
    z-index: 99;
    box-sizing: border-box;
    max-height: 40vh;
    margin: 0;
    overflow: auto;
    border-radius: 10px;
    font: 13px/1.5 monospace;
    white-space: pre-wrap;
    overflow-wrap: anywhere;`;

  const errorBox = document.createElement("pre");
  Object.assign(errorBox, { id: "rb:error", role: "alert", tabIndex: 0 });
  errorBox.style.cssText = `${BOX_STYLE}
    inset: auto 1rem 1rem;
    padding: 1rem;
    border: 2px solid #f79c94;
    background: #2a1514;
    color: #ffe9e6;`;

  const sign = document.createElement("button");
  Object.assign(sign, { id: "rb:sign", type: "button", ariaLive: "polite" });
  sign.style.cssText = `${BOX_STYLE}
    inset: auto 1rem 1rem auto;
    max-width: min(44rem, 100vw - 2rem);
    padding: 0.3rem 0.7rem;
    border: 1px solid #8a7a4a;
    background: #2b2718;
    color: #f5ecd0;
    text-align: start;
    cursor: pointer;`;

  /**
   * @param {HTMLElement} box
   * @param {string} text The box goes away when this is empty.
   */
  function show(box, text) {
    box.textContent = text;
    if (text) document.body.append(box);
    else box.remove();
  }

  /**
   * One quiet line, which a click opens.
   * @param {string} summary
   * @param {string} details
   */
  function showSign(summary, details) {
    show(sign, summary);
    sign.ariaExpanded = "false";
    sign.onclick = () => {
      const opens = sign.ariaExpanded === "false";
      sign.ariaExpanded = String(opens);
      sign.textContent = opens ? details : summary;
    };
  }

  /** @param {News} news */
  function showProblems({ error, warnings }) {
    show(errorBox, error);
    const count = warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
    showSign(warnings.length > 0 && !error ? count : "", warnings.join("\n\n"));
  }

  /** @param {number} turn The last build that the server told of, or 0. */
  async function listen(turn) {
    const query = `after=${turn}&served=${served}&file=${file}`;
    /** @type {News} */
    let news;
    try {
      news = await (await fetch(`${changes}?${query}`)).json();
    } catch {
      const isKnown = turn === 0 && sign.isConnected;
      if (!isKnown) showSign("Preview stopped", "Run ralph-book serve, and this tab goes on.");
      setTimeout(listen, 1000, 0);
      return;
    }
    if (news.changed.some((changed) => shownFiles.has(changed))) return reload();
    if (news.turn !== turn) showProblems(news);
    // A site's search has words of the other pages too.
    if (news.changed.length) dispatchEvent(new Event("rb:rebuilt"));
    // A browser has six connections to a host, and tabs in the background must not hold them all.
    setTimeout(listen, document.hidden ? 2000 : 0, news.turn);
  }

  addEventListener("DOMContentLoaded", () => {
    if (placeBefore) reopenFolds(placeBefore);
    restore();
    // Noted now, before a search has loaded its index, which changes with every page.
    noteShownFiles();
    listen(0);
  });
  addEventListener("load", () => {
    restore();
    noteShownFiles();
    // Any sooner, and the browser would still put the view back by its old distance from the top.
    setTimeout(() => {
      if (!isReloading) history.scrollRestoration = "auto";
    }, 200);
  });
})();
