// On a narrow screen: makes the menu a drawer that holds the focus. Without it, the menu is a
// plain popover, which lets a tap beside it through to the page.
addEventListener("DOMContentLoaded", () => {
  const menu = document.querySelector(".menu[popover]");
  const opener = document.querySelector(".menu-button");
  if (!(menu instanceof HTMLElement && opener instanceof HTMLElement)) return;
  const close = () => menu.matches(":popover-open") && menu.hidePopover();
  menu.popover = "manual";

  const shade = document.createElement("div");
  shade.style.cssText = "position: fixed; inset: 0; z-index: 9; touch-action: none";
  shade.addEventListener("click", close);

  const head = document.createElement("div");
  head.className = "menu-head";
  head.textContent = opener.textContent;
  const button = head.appendChild(document.createElement("button"));
  button.type = "button";
  button.ariaLabel = rbWord("close");
  button.textContent = "×";
  button.addEventListener("click", close);

  /** @param {boolean} isInert Whether all of the page but the menu is. */
  const setInert = (isInert) => {
    for (let inner = menu; inner.parentElement && inner !== document.body; ) {
      for (const other of inner.parentElement.children) {
        if (other !== inner && other !== shade) other.toggleAttribute("inert", isInert);
      }
      inner = inner.parentElement;
    }
  };

  menu.addEventListener("beforetoggle", (event) => {
    const opens = /** @type {ToggleEvent} */ (event).newState === "open";
    setInert(opens);
    if (opens) {
      menu.prepend(head);
      document.body.append(shade);
      return;
    }
    head.remove();
    shade.remove();
    opener.focus({ preventScroll: true });
  });
  menu.addEventListener("toggle", () => {
    if (!menu.matches(":popover-open")) return;
    button.focus({ preventScroll: true });
    for (const link of menu.querySelectorAll("[aria-current]")) {
      link.scrollIntoView({ block: "center" });
    }
  });

  addEventListener("keydown", (event) => {
    if (!menu.matches(":popover-open")) return;
    if (event.key === "Escape" || event.key === "/") close();
    if (event.key !== "Tab") return;
    const all = /** @type {NodeListOf<HTMLElement>} */ (
      menu.querySelectorAll("a[href], button, summary")
    );
    const stops = [...all].filter((stop) => stop.checkVisibility());
    if (event.shiftKey) stops.reverse();
    if (document.activeElement !== stops.at(-1)) return;
    event.preventDefault();
    stops[0].focus();
  });
  // Back may bring this page out of the browser's memory, just as it was left.
  addEventListener("pagehide", close);
  addEventListener("resize", () => opener.offsetWidth || close());
});
