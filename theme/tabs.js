// Only with tabs: gives each group its row of buttons, and keeps the reader's choice.
(() => {
  const KEY = "ralph-book-tabs";
  const MOST_CHOICES = 30;

  /** @typedef {{ label: string, button: HTMLElement, panel: Element }} Tab */
  /** @type {Tab[][]} */
  const groups = [];

  /** @returns {string[]} The labels that the reader has chosen, the latest first. */
  function choices() {
    try {
      return localStorage.getItem(KEY)?.split("\n") ?? [];
    } catch {
      return [];
    }
  }

  /** @param {string} label */
  function remember(label) {
    const labels = [...new Set([label, ...choices()])].slice(0, MOST_CHOICES);
    try {
      localStorage.setItem(KEY, labels.join("\n"));
    } catch {
      // The choice then holds for this page.
    }
  }

  /** @param {Tab[]} group @param {Tab} shown */
  function show(group, shown) {
    for (const tab of group) {
      tab.button.ariaSelected = String(tab === shown);
      tab.button.tabIndex = tab === shown ? 0 : -1;
      // With this value, the browser's own search still finds the text, and fires "beforematch".
      if (tab === shown) tab.panel.removeAttribute("hidden");
      else tab.panel.setAttribute("hidden", "until-found");
    }
  }

  /** @param {string[]} labels Each group shows the first of these that it has. */
  function showEverywhere(labels) {
    for (const group of groups) {
      const wanted = labels.flatMap((label) => group.filter((tab) => tab.label === label));
      if (wanted.length) show(group, wanted[0]);
    }
  }

  /** @param {Tab[]} group @param {Tab} tab */
  function choose(group, tab) {
    const top = tab.button.getBoundingClientRect().top;
    showEverywhere([tab.label]);
    show(group, tab);
    remember(tab.label);
    // The groups above may have changed their height.
    scrollBy(0, tab.button.getBoundingClientRect().top - top);
  }

  /** @param {KeyboardEvent} event @param {Tab[]} group @param {number} index */
  function moveByKey(event, group, index) {
    const forward = group[index].button.matches(":dir(rtl)") ? -1 : 1;
    /** @type {Record<string, number>} */
    const places = { ArrowRight: index + forward, ArrowLeft: index - forward, Home: 0, End: -1 };
    if (!(event.key in places) || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    const tab = group[(places[event.key] + group.length) % group.length];
    choose(group, tab);
    tab.button.focus();
  }

  /** @param {Element} panel @param {number} index @returns {Tab} */
  function tabFor(panel, index) {
    const title = panel.querySelector(":scope > .tab-label, .code-block-header > span");
    const text = (title?.textContent ?? "").replace(/\s+/g, " ").trim() || String(index + 1);
    const button = document.createElement("button");
    button.type = "button";
    button.role = "tab";
    button.textContent = text;
    button.id = `rb:tab:${groups.length}:${index}`;
    panel.id ||= `${button.id}:panel`;
    panel.role = "tabpanel";
    panel.setAttribute("aria-labelledby", button.id);
    button.setAttribute("aria-controls", panel.id);
    return { label: text.toLowerCase(), button, panel };
  }

  /** @param {Element} element */
  function addButtons(element) {
    const group = [...element.querySelectorAll(":scope > .tab")].map(tabFor);
    if (!group.length) return;
    const row = document.createElement("div");
    row.className = "tab-row";
    row.role = "tablist";
    for (const [index, tab] of group.entries()) {
      tab.button.addEventListener("click", () => choose(group, tab));
      tab.button.addEventListener("keydown", (event) => moveByKey(event, group, index));
      tab.panel.addEventListener("beforematch", () => {
        showEverywhere([tab.label]);
        show(group, tab);
      });
      row.append(tab.button);
    }
    group[0].panel.before(row);
    groups.push(group);
    show(group, group.find((tab) => tab.panel.matches(".tab-selected")) ?? group[0]);
  }

  // This comes before "DOMContentLoaded", at which other scripts scroll to the reader's place.
  document.addEventListener("readystatechange", () => {
    if (document.readyState !== "interactive") return;
    for (const element of document.querySelectorAll(".tabs")) addButtons(element);
    showEverywhere(choices());
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) showEverywhere(choices());
  });
})();
