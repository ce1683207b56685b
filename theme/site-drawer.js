// Only in a site: makes the drawer one list, with this page's headings under its own entry.
addEventListener("DOMContentLoaded", () => {
  const menu = document.querySelector(".menu[popover=manual]");
  const headings = menu?.querySelector(":scope > nav:not(.site-tree)");
  const entry = menu?.querySelector(".tree-current")?.parentElement;
  if (!menu || !headings || !entry) return;
  const afterHeadings = headings.nextSibling;
  menu.addEventListener("beforetoggle", (event) => {
    if (/** @type {ToggleEvent} */ (event).newState === "open") entry.append(headings);
    else menu.insertBefore(headings, afterHeadings);
  });
});
