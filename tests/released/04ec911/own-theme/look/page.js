// Colours, copy buttons, the contents and collapsed sections. The page reads whole without it.
(() => {
  const root = document.documentElement;
  const THEME_KEY = "ralph-book-theme";

  /** @param {(storage: Storage) => void} use Storage throws where it is switched off. */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // The choice then lasts for this visit.
    }
  }

  // Before the first paint, so that a chosen theme does not flash.
  withStorage((storage) => (root.dataset.theme = storage.getItem(THEME_KEY) ?? ""));

  function addThemeSwitch() {
    const tools = document.createElement("div");
    tools.className = "page-tools";
    tools.innerHTML = `<button type="button" class="theme-switch" aria-label="Dark theme">
      <svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="8" cy="8" r="6.2"/>
      <path d="M8 1.8a6.2 6.2 0 0 1 0 12.4z" fill="currentColor"/></svg></button>`;
    const button = tools.children[0];
    const system = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      const choice = isDark() ? "light" : "dark";
      root.dataset.theme = choice;
      withStorage((storage) => storage.setItem(THEME_KEY, choice));
      show();
    });
    system.addEventListener("change", show);
    show();
    document.querySelector(".toc-sidebar")?.prepend(tools);
  }

  /** @param {HTMLElement} pre @returns {string} Of a terminal session, only the commands. */
  function textToCopy(pre) {
    const text = pre.textContent ?? "";
    const isSession = /console|session/.test(pre.querySelector("code")?.className ?? "");
    if (!(isSession ? /^\$ /m : /^\$ /).test(text)) return text;
    const commands = [...text.matchAll(/^\$ ((?:.*\\\n)*.*)((?:\n>(?: .*)?$)*)/gm)];
    // Elsewhere, a line that starts with ">" is output.
    const whole = commands.map(([, first, more]) => (first.includes("<<") ? first + more : first));
    return whole.join("\n").replace(/\n> ?/g, "\n");
  }

  /** @param {string} text @returns {Promise<boolean>} */
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Plain http has no clipboard API.
      const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
      area.style.cssText = "position:fixed;top:0;opacity:0";
      document.body.append(area);
      area.select();
      const worked = document.execCommand("copy");
      area.remove();
      return worked;
    }
  }

  function addCopyButtons() {
    for (const block of document.querySelectorAll(".code-block")) {
      const pre = block.querySelector("pre");
      if (!pre) continue;
      // A button in a kept block calls a script that the page no longer has.
      block.querySelector(".copy-btn")?.remove();
      const button = Object.assign(document.createElement("button"), { type: "button", className: "copy-btn" });
      button.textContent = "Copy";
      button.dataset.ready = "";
      button.setAttribute("aria-live", "polite");
      button.addEventListener("click", async () => {
        button.textContent = (await copy(textToCopy(pre))) ? "Copied" : "Not copied";
        button.focus({ preventScroll: true });
        setTimeout(() => (button.textContent = "Copy"), 1600);
      });
      (block.querySelector(".code-block-header") ?? block).append(button);
    }
    for (const scroller of document.querySelectorAll("pre, .table-wrapper")) scroller.setAttribute("tabindex", "0");
  }

  /** @param {string} hash @returns {Element | undefined} */
  function targetOf(hash) {
    try {
      const id = decodeURIComponent(hash.slice(1));
      return document.getElementById(id) ?? document.getElementsByName(id)[0];
    } catch {
      return undefined;
    }
  }

  /** @param {string} hash */
  function openSectionsAround(hash) {
    const target = targetOf(hash);
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) {
      if (fold.open) continue;
      fold.open = true;
      target?.scrollIntoView();
    }
  }

  function openOnDemand() {
    const visit = /** @type {PerformanceNavigationTiming=} */ (performance.getEntriesByType("navigation")[0]);
    // After a reload, the reader may be far from where the address points.
    if (visit?.type === "reload") targetOf(location.hash)?.closest("details")?.setAttribute("open", "");
    else openSectionsAround(location.hash);
    addEventListener("hashchange", () => openSectionsAround(location.hash));
    // A second click on the same link changes no hash.
    addEventListener("click", ({ target }) => {
      const href = target instanceof Element && target.closest("a")?.getAttribute("href");
      if (href && href.startsWith("#")) openSectionsAround(href);
    });
    addEventListener("beforeprint", () => {
      const closed = document.querySelectorAll("details:not([open])");
      const toggle = () => closed.forEach((fold) => fold.toggleAttribute("open"));
      toggle();
      addEventListener("afterprint", toggle, { once: true });
    });
  }

  function followScroll() {
    const nav = document.querySelector(".toc-sidebar nav");
    if (!nav) return;
    nav.classList.add("follows-scroll");
    const entries = [...nav.querySelectorAll("a")].flatMap((link) => {
      const heading = targetOf(link.hash);
      return heading ? [{ link, heading }] : [];
    });
    const update = () => {
      const shown = entries.filter(({ heading }) => !heading.closest("details:not([open]) > :not(summary)"));
      const isAbove = (/** @type {number} */ y) => shown.filter(({ heading }) => heading.getBoundingClientRect().top < y);
      const passed = isAbove(120).at(-1);
      // The last sections may be too short to reach the top.
      const atEnd = scrollY > 0 && scrollY + innerHeight > root.scrollHeight - 2;
      const asked = shown.find(({ link, heading }) => link.hash === location.hash && heading.getBoundingClientRect().top >= 0);
      const link = (atEnd ? (asked ?? isAbove(innerHeight).at(-1)) : passed)?.link;
      if (link?.hasAttribute("aria-current")) return;
      nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
      nav.querySelectorAll(".is-open").forEach((item) => item.classList.remove("is-open"));
      if (!link) return;
      link.setAttribute("aria-current", "location");
      for (let item = link.closest("li"); item; item = item.parentElement?.closest("li") ?? null) item.classList.add("is-open");
      const offset = link.offsetTop - nav.scrollTop;
      if (offset < 0 || offset > nav.clientHeight - 60) nav.scrollTop = link.offsetTop - nav.clientHeight / 2;
    };
    for (const event of ["scroll", "resize", "hashchange"]) addEventListener(event, update);
    addEventListener("toggle", update, true);
    update();
  }

  addEventListener("DOMContentLoaded", () => {
    addThemeSwitch();
    addCopyButtons();
    openOnDemand();
    followScroll();
  });
})();
document.documentElement.dataset.own = "yes";
