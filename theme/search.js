// The search dialog, opened by "/", Ctrl+K or a button. It lists a page's matches, or what
// site-results.js gives it.

/**
 * What a query found.
 * @typedef {object} Listing
 * @property {number} left How many pages or matches are not listed yet.
 * @property {() => Promise<HTMLElement[][]>} next The rows of a few more of them.
 * @property {(Node | string)[]} [remarks] They follow the count.
 */

/**
 * Where the results come from.
 * @typedef {object} Source
 * @property {string} label The key of the field's label.
 * @property {() => unknown} refresh It is called each time the dialog opens.
 * @property {(query: string) => Listing | Promise<Listing>} search
 * @property {(links: HTMLAnchorElement[]) => number | undefined} [shown] Which led to this page.
 */

/** @typedef {(match: Match, hits: Word[], href: string, go: () => void) => HTMLElement} RowMaker */

addEventListener("DOMContentLoaded", () => {
  /** A lone page's matches are listed so many at a time, as the reader comes to them. */
  const BATCH = 50;

  const dialog = document.createElement("dialog");
  dialog.className = "search";
  dialog.ariaLabel = rbWord("search");
  dialog.innerHTML = `<div class="search-field"><input type="search" role="combobox"
    aria-expanded="true" aria-controls="rb:found" autocomplete="off" autocapitalize="off"
    spellcheck="false" enterkeyhint="go" dir="auto"><button type="button"></button></div>
    <ul id="rb:found" role="listbox"></ul>
    <div class="search-foot"><p role="status"></p><button type="button" hidden></button></div>`;
  const [field, list, foot] = dialog.children;
  const input = /** @type {HTMLInputElement} */ (field.children[0]);
  const cancel = field.children[1];
  const status = foot.children[0];
  const more = /** @type {HTMLButtonElement} */ (foot.children[1]);
  /** @type {Source} */
  const source =
    (typeof rbSiteResults === "function" && rbSiteResults(input, row, renew)) || pageSource();
  input.ariaLabel = input.placeholder = rbWord(source.label);
  list.ariaLabel = rbWord("matches");
  cancel.textContent = rbWord("cancel");
  more.textContent = rbWord("show_more");

  const options = list.getElementsByTagName("a");
  /** @type {Listing | undefined} */
  let listing;
  let chosen = 0;
  /** Searches and keys take turns, so that a quick Enter waits for its results. */
  let work = Promise.resolve();

  /** @param {() => unknown} job */
  function inTurn(job) {
    work = work.then(job).then(undefined, () => {
      listing = undefined;
      list.replaceChildren();
      more.hidden = true;
      status.textContent = rbWord("index_not_loaded");
    });
  }

  /** @param {string} tag @param {...(Node | string)} children */
  function make(tag, ...children) {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  }

  /**
   * @param {string} text @param {number} from @param {number} to
   * @param {{ start: number, end: number }[]} hits
   */
  function marked(text, from, to, hits) {
    const nodes = [];
    for (const { start, end } of hits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (end <= from || start >= to || start === end) continue;
      const until = Math.min(end, to);
      nodes.push(text.slice(from, start), make("mark", text.slice(Math.max(from, start), until)));
      from = until;
    }
    return [...nodes, text.slice(from, to)];
  }

  /** @param {Match} match @param {Word[]} hits Its line, or a part of a long one. */
  function snippet(match, hits) {
    const { text } = match.section;
    const body = text.indexOf("\n") + 1;
    // The heading is shown already, so the start of its section follows.
    const start = Math.max(match.start, body);
    const lineStart = text.lastIndexOf("\n", start - 1) + 1;
    const end = match.start < body ? text.length : `${text}\n`.indexOf("\n", match.end);
    let from = Math.max(lineStart, start - 40);
    if (from > lineStart) from += text.slice(from, start).indexOf(" ") + 1;
    let to = Math.min(end, from + 150);
    if (to < end) to = Math.max(to - 20, text.lastIndexOf(" ", to));
    const nodes = marked(text, from, body && to, [match, ...hits]).map((node) => {
      return typeof node === "string" ? node.replace(/\s*\n\s*/g, " · ") : node;
    });
    return make("span", from > lineStart ? "…" : "", ...nodes, to < end ? "…" : "");
  }

  /** @type {RowMaker} */
  function row(match, hits, href, go) {
    const { text, heading } = match.section;
    const marks = text.startsWith(heading) ? [match, ...hits] : [];
    const name = marked(heading, 0, heading.length, marks);
    const link = make("a", make("b", ...name), snippet(match, hits));
    Object.assign(link, { href, role: "option", tabIndex: -1, dir: "auto" });
    link.addEventListener("click", (event) => {
      // The browser opens it in another tab.
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      // The page would take it for a link to a heading, and go there.
      event.stopPropagation();
      chosen = [...options].findIndex((option) => option === link);
      dialog.close();
      go();
    });
    return Object.assign(make("li", link), { role: "none" });
  }

  /** @param {Match} match */
  function showInPage(match) {
    const range = rbMatching.rangeOf(match);
    if (!range) return;
    rbPlace.remember();
    history.pushState(null, "", `#${match.section.anchor}`);
    rbPlace.showMatch(range);
  }

  /** @param {Answer[]} answers @returns {Listing} */
  function listingOf(answers) {
    const all = answers.flatMap(({ matches, hits }) => {
      return matches.map((match, position) => ({ match, hits, turn: Math.min(position, 1) }));
    });
    // One section's many matches must not bury the other sections.
    all.sort((a, b) => a.turn - b.turn);
    const next = async () => {
      return all.splice(0, BATCH).map(({ match, hits }) => {
        return [row(match, hits, `#${match.section.anchor}`, () => showInPage(match))];
      });
    };
    return { left: all.length, next };
  }

  /** @returns {Source} */
  function pageSource() {
    /** @type {Section[]} */
    let sections;
    return {
      label: "search_page",
      refresh: () => (sections = rbMatching.readPage()),
      search: (query) => listingOf(rbQuery.searchPage(sections, query)),
    };
  }

  /** @param {"append" | "replaceChildren"} how */
  async function listMore(how = "append") {
    if (!listing) return;
    const groups = await listing.next();
    listing.left -= groups.length;
    list[how](...groups.flat());
    more.hidden = !listing.left;
  }

  /** @param {number} index */
  async function choose(index) {
    while (index >= options.length && listing?.left) await listMore();
    list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    chosen = Math.max(0, Math.min(index, options.length - 1));
    const option = options[chosen];
    input.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.id = `rb:found:${chosen}`;
    option.ariaSelected = "true";
    option.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", option.id);
  }

  /** @param {string} query @param {number} index Of the row to choose. */
  async function search(query, index) {
    // The reader has typed on since.
    if (query !== input.value.trim()) return;
    listing = await source.search(query);
    const count = listing.left;
    await listMore("replaceChildren");
    status.textContent = count === 1 ? rbWord("one_match") : rbWord("match_count", count);
    status.append(...(listing.remarks ?? []));
    if (!count) status.textContent = query ? rbWord("no_matches") : "";
    if (!query) status.append(...["↑", "↓", "Enter", "Esc"].map((key) => make("kbd", key)));
    await choose(index);
  }

  /** Searches afresh. The last choice stands, so that the next match is one key away. */
  function renew() {
    inTurn(async () => {
      await source.refresh();
      await search(input.value.trim(), chosen);
    });
  }

  function show() {
    CSS.highlights?.delete("found");
    document.body.append(dialog);
    dialog.showModal();
    input.select();
    status.textContent = rbWord("loading");
    renew();
    inTurn(() => choose(source.shown?.([...options]) ?? chosen));
  }

  input.addEventListener("input", () => {
    const query = input.value.trim();
    inTurn(() => search(query, 0));
  });
  dialog.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp", "Escape"].includes(key)) return;
    if (key === "Enter" && target instanceof HTMLButtonElement) return;
    event.preventDefault();
    if (key === "Escape") return dialog.close();
    input.focus();
    if (key === "Enter") inTurn(() => dialog.open && options[chosen]?.click());
    else inTurn(() => choose(chosen + (key === "ArrowDown" ? 1 : -1)));
  });
  list.addEventListener("scroll", () => {
    inTurn(() => list.scrollTop + 1.5 * list.clientHeight > list.scrollHeight && listMore());
  });
  more.addEventListener("click", () => inTurn(() => choose(options.length)));
  cancel.addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isField =
      target instanceof Element && target.closest("input, textarea, [contenteditable]");
    const isSlash = key === "/" && (!isField || target === input);
    const isChord = key === "k" && !event.altKey;
    if (!(event.ctrlKey || event.metaKey ? isChord : isSlash && !dialog.open)) return;
    event.preventDefault();
    if (dialog.open) input.select();
    else show();
  });

  const button = document.createElement("button");
  button.type = "button";
  button.className = "search-button";
  button.ariaKeyShortcuts = "/ Control+K Meta+K";
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="7" cy="7" r="5"/>
    <path d="m11 11 3.5 3.5"/></svg><kbd aria-hidden="true">/</kbd>`;
  button.children[0].after(rbWord("search"));
  button.addEventListener("click", show);
  // A project's own template may have no place for the tools, but a site always has its tree.
  const tools = document.querySelector(".page-tools") ?? document.querySelector(".site-tree");
  tools?.prepend(button);
});
