// Only with a diagram: a button that enlarges it, since nothing shows that a tap would.
addEventListener("DOMContentLoaded", () => {
  for (const drawing of document.querySelectorAll(".diagram-drawing")) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "enlarge-button";
    button.textContent = rbWord("enlarge");
    button.addEventListener("click", () => /** @type {HTMLElement} */ (drawing).click());
    drawing.after(button);
  }
});
