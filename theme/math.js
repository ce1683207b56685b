// Only with a formula: one in a line is a stop for Tab only once it has to scroll.
addEventListener("DOMContentLoaded", () => {
  const formulas = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    }
  });
  for (const formula of document.querySelectorAll("span.math")) formulas.observe(formula);
});
