// Search within the page, from "/" or a button. Unlike the browser's own, it lists every match.
addEventListener("DOMContentLoaded", () => {
  /** @typedef {{ element: Element, section: string, nodes: Text[], text: string }} Passage */
  const MOST = 50;
  const BLOCKS = "p,li,pre,td,th,dt,dd,h1,h2,h3,h4,h5,h6,summary,figcaption,div,main";

  const dialog = Object.assign(document.createElement("dialog"), { className: "search", ariaLabel: "Search" });
  dialog.innerHTML = `<input type="search" role="combobox" aria-expanded="true" aria-controls="rb:found"
    aria-label="Search this page" placeholder="Search this page" autocomplete="off">
    <ul id="rb:found" role="listbox" aria-label="Matches"></ul><p role="status"></p>`;
  const [field, list, status] = dialog.children;
  const input = /** @type {HTMLInputElement} */ (field);
  /** @type {Passage[]} */
  let passages = [];
  let chosen = 0;

  /** @returns {Passage[]} */
  function readPage() {
    /** @type {Passage[]} */
    const all = [];
    const walker = document.createTreeWalker(document.querySelector("main") ?? document.body, NodeFilter.SHOW_TEXT);
    let section = document.title;
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      const element = node.parentElement?.closest(BLOCKS);
      if (!element || node.parentElement?.closest("nav,button,script,style")) continue;
      if (/^H\d/.test(element.tagName)) section = element.textContent ?? "";
      if (all.at(-1)?.element !== element) all.push({ element, section, nodes: [], text: "" });
      all[all.length - 1].nodes.push(node);
      all[all.length - 1].text += node.data;
    }
    return all;
  }

  /** @param {Passage} passage @param {number} offset @returns {[Text, number]} */
  function locate({ nodes }, offset) {
    let index = 0;
    while (offset > nodes[index].length) offset -= nodes[index++].length;
    return [nodes[index], offset];
  }

  /** @param {Passage} passage @param {number} start @param {number} end */
  function goTo(passage, start, end) {
    dialog.close();
    const { element } = passage;
    for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    const range = new Range();
    range.setStart(...locate(passage, start));
    range.setEnd(...locate(passage, end));
    CSS.highlights?.set("found", new Highlight(range));
    if (!element.hasAttribute("tabindex")) element.setAttribute("tabindex", "-1");
    /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
    scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
  }

  /** @param {number} index */
  function choose(index) {
    chosen = (index + list.children.length) % list.children.length || 0;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", String(at === chosen)));
    input.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Passage} passage @param {RegExp} pattern @param {number} index @returns {HTMLElement} */
  function option(passage, pattern, index) {
    const match = pattern.exec(passage.text);
    const [found, start] = [match?.[0] ?? "", match?.index ?? 0];
    const end = start + found.length;
    const make = (/** @type {string} */ tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });
    const item = Object.assign(make("li"), { id: `rb:found:${index}`, role: "option" });
    const before = start > 50 ? `…${passage.text.slice(start - 50, start)}` : passage.text.slice(0, start);
    const after = passage.text.slice(end, end + 90) + (passage.text.length > end + 90 ? "…" : "");
    item.append(make("b", passage.section), before, make("mark", found), after);
    item.addEventListener("click", () => goTo(passage, start, end));
    return item;
  }

  function search() {
    const words = input.value.split(/\s+/).filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const [phrase, ...each] = [words.join("\\s+"), ...words].map((source) => new RegExp(source, "i"));
    const found = passages.filter(({ text }) => words.length && each.every((word) => word.test(text)));
    const rank = (/** @type {Passage} */ { text, element }) => (phrase.test(text) ? 0 : 2) + (/^H\d/.test(element.tagName) ? 0 : 1);
    const best = found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST);
    list.replaceChildren(...best.map((passage, index) => option(passage, rank(passage) < 2 ? phrase : each[0], index)));
    const count = `${found.length || "No"} ${found.length === 1 ? "match" : "matches"}`;
    status.textContent = words.length ? count : "Arrows choose, Enter goes, Esc closes";
    choose(0);
  }

  function show() {
    passages = readPage();
    CSS.highlights?.delete("found");
    document.body.append(dialog);
    dialog.showModal();
    input.select();
    search();
  }

  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") /** @type {HTMLElement=} */ (list.children[chosen])?.click();
    else if (event.key === "ArrowDown") choose(chosen + 1);
    else if (event.key === "ArrowUp") choose(chosen - 1);
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLElement && event.target.closest("input,textarea,select,[contenteditable]");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || (isTyping && (dialog.open || event.target !== input))) return;
    event.preventDefault();
    show();
  });

  const button = Object.assign(document.createElement("button"), { type: "button", className: "search-button" });
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="7" cy="7" r="5"/><path d="m11 11 3.5 3.5"/></svg>
    Search<kbd aria-hidden="true">/</kbd>`;
  button.addEventListener("click", show);
  document.querySelector(".page-tools")?.prepend(button);
});
