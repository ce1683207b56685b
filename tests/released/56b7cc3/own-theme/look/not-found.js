// Only in the page for a wrong address, which is served at any depth. When the site's own address
// is not set, this finds the top of the site, so that the links still work.
addEventListener("DOMContentLoaded", async () => {
  const tree = document.querySelector(".site-tree");
  if (tree?.getAttribute("data-root") || location.protocol === "file:") return;

  /** @param {URL} folder */
  async function isTop(folder) {
    const response = await fetch(new URL("_book/style.css", folder), { method: "HEAD" });
    return response.ok && response.headers.get("content-type")?.includes("css");
  }

  let folder = new URL(".", location.href);
  while (folder.pathname !== "/" && !(await isTop(folder))) folder = new URL("..", folder);
  tree?.setAttribute("data-root", folder.href);
  for (const name of ["href", "src"]) {
    for (const element of document.querySelectorAll(`[${name}]:not([${name}^="#"])`)) {
      element.setAttribute(name, new URL(element.getAttribute(name) ?? "", folder).href);
    }
  }
});
