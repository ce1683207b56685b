// Only with a collapsed section: keeps those open that the reader opened, and opens all to print.
(() => {
  /** A browser returns to a distance from the top, which needs the same sections to be open. */
  function keepSectionsOpen() {
    const key = `ralph-book-folds ${location.pathname}`;
    const folds = [...document.querySelectorAll("details")].filter((fold) => fold.closest("main"));
    try {
      const states = sessionStorage.getItem(key);
      addEventListener("pagehide", () => {
        sessionStorage.setItem(key, folds.map((fold) => Number(fold.open)).join(""));
      });
      if (rbPlace.isFirstVisit() || states?.length !== folds.length) return;
      for (const [index, fold] of folds.entries()) fold.open = states[index] === "1";
    } catch {
      // Storage is switched off.
    }
  }

  // The document hears of it first, so this comes before other scripts open the address's section.
  document.addEventListener("DOMContentLoaded", keepSectionsOpen);

  addEventListener("beforeprint", () => {
    const closed = document.querySelectorAll("details:not([open], .diagram-source)");
    const toggle = () => {
      for (const fold of closed) fold.toggleAttribute("open");
    };
    toggle();
    addEventListener("afterprint", toggle, { once: true });
  });
})();
