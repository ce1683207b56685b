// Only with a link in a summary. That is a control within a control, so it moves into the section.
// A build leaves it where it is, since a stored page must read as its README does.
addEventListener("DOMContentLoaded", () => {
  for (const summary of document.querySelectorAll("main summary:has(a[href])")) {
    const links = document.createElement("p");
    for (const link of summary.querySelectorAll("a[href]")) {
      if (link.matches(".heading-link")) {
        summary.after(link);
        continue;
      }
      const copy = /** @type {Element} */ (link.cloneNode(true));
      copy.removeAttribute("id");
      links.append(copy, " ");
      link.removeAttribute("href");
    }
    if (!links.hasChildNodes()) continue;
    const content = summary.parentElement?.querySelector(":scope > .details-content");
    if (content) content.prepend(links);
    else summary.after(links);
  }
});
