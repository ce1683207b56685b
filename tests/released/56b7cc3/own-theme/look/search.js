// The search dialog, opened by "/" or a button. It lists every match of the page, or of the site.
addEventListener("DOMContentLoaded", () => {
  /** Matches are listed so many at a time, as the reader comes to them. */
  const BATCH = 50;
  const site = typeof rbSite === "object" && rbSite.canSearch() ? rbSite : undefined;
  const label = `Search this ${site ? "site" : "page"}`;

  const dialog = document.createElement("dialog");
  dialog.className = "search";
  dialog.ariaLabel = "Search";
  dialog.innerHTML = `<input type="search" role="combobox" aria-expanded="true"
    aria-controls="rb:found" aria-label="${label}" placeholder="${label}" autocomplete="off"
    autocapitalize="off" dir="auto">
    <ul id="rb:found" role="listbox" aria-label="Matches"></ul><p role="status"></p>`;
  const [, list, status] = dialog.children;
  const input = /** @type {HTMLInputElement} */ (dialog.children[0]);
  input.value = site?.arrivalQuery ?? "";

  /** @type {Section[] | undefined} Until a site's index has loaded, there are none. */
  let sections;
  /** @type {Match[]} */
  let matches = [];
  let chosen = 0;

  /** @param {string} tag @param {string} text */
  function make(tag, text) {
    return Object.assign(document.createElement(tag), { textContent: text });
  }

  /** @param {Match} match @returns {(Node | string)[]} Its line, or a part of a long one. */
  function snippet({ section: { text }, start, end }) {
    const lineStart = text.lastIndexOf("\n", start) + 1;
    const lineEnd = `${text}\n`.indexOf("\n", end);
    let before = text.slice(lineStart, start);
    let after = text.slice(end, lineEnd);
    // A heading alone says little, so the start of its section follows.
    if (lineStart === 0) after = text.slice(end, end + 120).replace(/\n\s*(?=\S)/, " · ");
    if (before.length > 50) before = `…${before.slice(-50)}`;
    if (after.length > 90) after = `${after.slice(0, 90)}…`;
    return [before, make("mark", text.slice(start, end)), after];
  }

  /** @param {number} count */
  function listUpTo(count) {
    for (let index = list.children.length; index < Math.min(count, matches.length); index++) {
      const match = matches[index];
      const { heading, page } = match.section;
      const names = new Set([page?.title, heading].filter(Boolean));
      const item = document.createElement("li");
      item.id = `rb:found:${index}`;
      item.role = "option";
      item.dir = "auto";
      item.append(make("b", [...names].join(" › ")), ...snippet(match));
      item.addEventListener("click", () => goTo(index));
      list.append(item);
    }
  }

  /** @param {number} index */
  function choose(index) {
    list.children[chosen]?.setAttribute("aria-selected", "false");
    chosen = Math.max(0, Math.min(index, matches.length - 1));
    listUpTo(chosen + BATCH);
    const item = list.children[chosen];
    item?.setAttribute("aria-selected", "true");
    item?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", item?.id ?? "");
  }

  /** @param {number} index */
  function goTo(index) {
    const match = matches[index];
    if (!match) return;
    chosen = index;
    dialog.close();
    if (site) return site.goTo(match, input.value);
    const range = rbMatching.rangeOf(match);
    if (!range) return;
    rbPlace.remember();
    history.pushState(null, "", `#${match.section.anchor}`);
    rbPlace.showMatch(range);
  }

  /** @param {number} index Of the match to choose. */
  function search(index) {
    if (!sections) return;
    matches = rbMatching.find(sections, input.value);
    list.replaceChildren();
    const number = matches.length > rbMatching.MOST ? `Over ${rbMatching.MOST}` : matches.length;
    const count = `${number || "No"} ${number === 1 ? "match" : "matches"}`;
    status.textContent = input.value.trim() ? count : "Arrows choose, Enter goes, Esc closes";
    choose(index);
  }

  async function show() {
    CSS.highlights?.delete("found");
    document.body.append(dialog);
    dialog.showModal();
    input.select();
    status.textContent = "Loading…";
    try {
      sections = site ? await site.sections() : rbMatching.readPage();
    } catch {
      status.textContent = "The search index did not load";
      return;
    }
    // The last choice stands, so that the next match is one key away.
    search(chosen);
    const shown = site?.indexOfShown(matches, input.value) ?? -1;
    if (shown >= 0) choose(shown);
  }

  input.addEventListener("input", () => search(0));
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp", "Escape"].includes(event.key))
      return;
    event.preventDefault();
    if (event.key === "Escape") return dialog.close();
    if (event.key !== "Enter") return choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    // A quick reader presses Enter before the index is there.
    if (!sections) await site?.sections();
    goTo(chosen);
  });
  list.addEventListener("scroll", () => {
    const isNearEnd = list.scrollTop + 3 * list.clientHeight > list.scrollHeight;
    if (isNearEnd) listUpTo(list.children.length + BATCH);
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || dialog.open) return;
    const { target } = event;
    const isField =
      target instanceof Element && target.closest("input, textarea, [contenteditable]");
    if (isField && target !== input) return;
    event.preventDefault();
    show();
  });

  const button = document.createElement("button");
  button.type = "button";
  button.className = "search-button";
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="7" cy="7" r="5"/>
    <path d="m11 11 3.5 3.5"/></svg>Search<kbd aria-hidden="true">/</kbd>`;
  button.addEventListener("click", show);
  // A project's own template may have no place for the tools, but a site always has its tree.
  const tools = document.querySelector(".page-tools") ?? document.querySelector(".site-tree");
  tools?.prepend(button);
});
