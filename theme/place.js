// The reader's place: shows a part of the page, and lets Back return to where they were.
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbPlace = (() => {
  /**
   * By the key in a history entry. A browser keeps only a distance from the top, which is wrong
   * once a section above has opened.
   * @type {Map<number, { element: Element, top: number }>}
   */
  const places = new Map();

  /** Call it before a jump within the page. */
  function remember() {
    for (const element of document.querySelectorAll("main :is(h2, h3, p, li, pre, tr, summary)")) {
      const { top, bottom } = element.getBoundingClientRect();
      if (bottom <= 0 || isFolded(element)) continue;
      const key = Math.random();
      places.set(key, { element, top });
      history.replaceState({ place: key }, "");
      return;
    }
  }

  addEventListener("popstate", ({ state }) => {
    const place = places.get(state?.place);
    if (!place) return;
    places.delete(state.place);
    // After the browser has scrolled.
    setTimeout(() => scrollBy(0, place.element.getBoundingClientRect().top - place.top));
  });

  /** @param {Element} element @returns {boolean} Whether a closed section or another tab hides it. */
  function isFolded(element) {
    return Boolean(element.closest("details:not([open]) > :not(summary), [hidden=until-found]"));
  }

  /** @param {Element} element @returns {boolean} Whether any section or tab had to be opened. */
  function openSectionsAround(element) {
    const closed = element.closest("details:not([open]), [hidden=until-found]");
    if (!closed) return false;
    if (closed.matches("details:not([open])")) {
      closed.setAttribute("open", "");
    } else {
      // A browser does the same when its own search finds text in a tab.
      closed.dispatchEvent(new Event("beforematch"));
      closed.removeAttribute("hidden");
    }
    openSectionsAround(closed);
    return true;
  }

  /** @param {Range} range Marks it, and scrolls it into view, sideways too. */
  function showMatch(range) {
    const element = /** @type {HTMLElement} */ (range.startContainer.parentElement);
    openSectionsAround(element);
    CSS.highlights?.set("found", new Highlight(range));
    // So that Tab goes on from here.
    const holder = element.closest("a, summary, pre") ?? element;
    if (holder instanceof HTMLElement) {
      if (holder.tabIndex < 0) holder.tabIndex = -1;
      holder.focus({ preventScroll: true });
    }
    for (let box = element; box.parentElement; box = box.parentElement) {
      const match = range.getBoundingClientRect();
      const edges = box.getBoundingClientRect();
      if (match.left < edges.left || match.right > edges.right) {
        box.scrollLeft += match.left - edges.left - Math.max(0, edges.width - match.width) / 2;
      }
    }
    scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
  }

  /** @returns {boolean} False after a reload, Back or Forward, when the browser has a place. */
  function isFirstVisit() {
    const [visit] = performance.getEntriesByType("navigation");
    return !(visit instanceof PerformanceNavigationTiming) || visit.type === "navigate";
  }

  return { remember, isFirstVisit, isFolded, openSectionsAround, showMatch };
})();
