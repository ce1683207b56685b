// Only in a site: gives the drawer the site's name, and this page's headings under its own entry.
addEventListener("DOMContentLoaded", () => {
  const menu = document.querySelector(".menu[popover=manual]");
  if (!menu) return;
  const name = document.querySelector(".site-home")?.textContent;
  const entry = menu.querySelector(".tree-current")?.parentElement;
  const headings = menu.querySelector(":scope > nav:not(.site-tree)");
  const afterHeadings = headings?.nextSibling ?? null;
  menu.addEventListener("beforetoggle", (event) => {
    if (name) menu.querySelector(".menu-head")?.firstChild?.replaceWith(name);
    if (!headings) return;
    if (/** @type {ToggleEvent} */ (event).newState === "open") entry?.append(headings);
    else menu.insertBefore(headings, afterHeadings);
  });
});
