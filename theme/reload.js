// Only in a preview: reloads after each good build, in the same place, and shows errors.
(() => {
  const { build, changes } = document.currentScript?.dataset ?? {};
  const key = `ralph-book-place:${location.pathname}`;

  /** @returns {[string, HTMLDetailsElement][]} Named by summary, since an edit may add or remove one. */
  function folds() {
    /** @type {Map<string, number>} */
    const seen = new Map();
    return [...document.querySelectorAll("details")].map((fold) => {
      const title = fold.querySelector(".summary-title") ?? fold.querySelector("summary");
      const name = title?.textContent ?? "";
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return [`${seen.get(name)} ${name}`, fold];
    });
  }

  function reload() {
    const open = folds().map(([name, fold]) => [name, fold.open]);
    sessionStorage.setItem(key, JSON.stringify({ top: scrollY, open }));
    history.scrollRestoration = "manual";
    location.reload();
  }

  function restore() {
    /** @type {{ top: number, open: [string, boolean][] } | null} */
    const place = JSON.parse(sessionStorage.getItem(key) ?? "null");
    if (!place) return;
    sessionStorage.removeItem(key);
    const wasOpen = new Map(place.open);
    const now = folds();
    // A renamed section is still the one in its position.
    const byPosition = now.length === place.open.length ? place.open : [];
    now.forEach(([name, fold], index) => (fold.open = wasOpen.get(name) ?? byPosition[index]?.[1] ?? fold.open));
    scrollTo(0, place.top);
    addEventListener("load", () => {
      scrollTo(0, place.top);
      history.scrollRestoration = "auto";
    });
  }

  const banner = Object.assign(document.createElement("pre"), { id: "rb:error", role: "alert", tabIndex: 0 });
  banner.style.cssText = `position:fixed;z-index:9;inset:auto 1rem 1rem;max-height:40vh;margin:0;padding:1rem;overflow:auto;
    border:2px solid #f79c94;border-radius:10px;background:#2a1514;color:#ffe9e6;font:13px/1.5 monospace;white-space:pre-wrap`;

  /** @param {number} turn The last build that the server told of. */
  async function listen(turn) {
    try {
      /** @type {{ turn: number, build: number, error: string }} */
      const news = await (await fetch(`${changes}?after=${turn}`)).json();
      if (String(news.build) !== build) return reload();
      if (news.turn !== turn) {
        banner.textContent = news.error;
        if (news.error) document.body.append(banner);
        else banner.remove();
      }
      // A browser has six connections to a host, and tabs in the background must not hold them all.
      setTimeout(listen, document.hidden ? 2000 : 0, news.turn);
    } catch {
      setTimeout(listen, 1000, turn);
    }
  }

  addEventListener("DOMContentLoaded", () => {
    restore();
    listen(0);
  });
})();
