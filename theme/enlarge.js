// Only with a picture or a diagram: a tap shows one that had to shrink at its full size.
(() => {
  /** @param {Element} picture An `<img>`, or a diagram's box. @returns {number} In pixels. */
  function fullWidth(picture) {
    if (picture instanceof HTMLImageElement) {
      // WebKit takes a drawing's natural width to be the one that it is shown at.
      return Math.max(picture.naturalWidth, Number(picture.getAttribute("width")) || 0);
    }
    return picture.querySelector("svg")?.viewBox.baseVal.width ?? 0;
  }

  /** @param {HTMLElement} picture @returns {HTMLElement} */
  function fullSizeCopy(picture) {
    const copy = /** @type {HTMLElement} */ (picture.cloneNode(true));
    for (const name of ["role", "tabindex", "aria-label", "height", "srcset"]) {
      copy.removeAttribute(name);
    }
    copy.classList.remove("can-enlarge");
    const background = getComputedStyle(picture).backgroundColor;
    copy.style.cssText = `max-width: none; max-height: none; background: ${background}`;
    const drawing = copy.querySelector("svg") ?? copy;
    drawing.style.width = `${fullWidth(picture)}px`;
    drawing.style.maxWidth = "none";
    if (picture instanceof HTMLImageElement) copy.setAttribute("src", picture.currentSrc);
    return copy;
  }

  /** @param {string} word */
  function button(word) {
    const element = document.createElement("button");
    element.type = "button";
    element.textContent = rbWord(word);
    return element;
  }

  /** @param {HTMLElement} picture @param {MouseEvent} tap The part that was tapped is shown. */
  function show(picture, tap) {
    const dialog = document.createElement("dialog");
    dialog.className = "enlarged";
    dialog.ariaLabel = rbWord("enlarged_picture");
    dialog.innerHTML = `<div tabindex="0"></div><p></p>`;
    const [view, tools] = dialog.children;
    view.append(fullSizeCopy(picture));
    const fit = button("fit");
    fit.ariaPressed = "false";
    fit.addEventListener("click", (event) => {
      event.stopPropagation();
      fit.ariaPressed = String(dialog.classList.toggle("is-fitted"));
    });
    tools.append(button("close"), fit);

    // The view has an entry in the history, so that Back closes it.
    const close = () => dialog.close();
    history.pushState({ isEnlarged: true }, "");
    addEventListener("popstate", close);
    dialog.addEventListener("click", close);
    dialog.addEventListener("close", () => {
      removeEventListener("popstate", close);
      dialog.remove();
      if (history.state?.isEnlarged) history.back();
    });
    document.body.append(dialog);
    dialog.showModal();
    // A click that a key or a script made is at no place.
    if (!tap.detail) return;
    const box = picture.getBoundingClientRect();
    const scale = fullWidth(picture) / box.width;
    view.scrollLeft = (tap.clientX - box.left) * scale - innerWidth / 2;
    view.scrollTop = (tap.clientY - box.top) * scale - innerHeight / 2;
  }

  /** @param {HTMLElement} picture */
  function offer(picture) {
    const update = () => {
      // A small picture that was shrunk on purpose, such as an icon, is left alone.
      const width = picture.clientWidth;
      const isShrunk = width > 150 && fullWidth(picture) > width * 1.05;
      picture.classList.toggle("can-enlarge", isShrunk);
      if (!(picture instanceof HTMLImageElement)) return;
      picture.role = isShrunk ? "button" : null;
      picture.ariaLabel = isShrunk ? `${rbWord("enlarge")}: ${picture.alt}` : null;
      if (isShrunk) picture.tabIndex = 0;
      else picture.removeAttribute("tabindex");
    };
    new ResizeObserver(update).observe(picture);
    picture.addEventListener("load", update);
    const canEnlarge = () => picture.matches(".can-enlarge");
    picture.addEventListener("click", (tap) => {
      if (canEnlarge()) show(picture, tap);
    });
    picture.addEventListener("keydown", (event) => {
      if (!canEnlarge() || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      picture.click();
    });
  }

  addEventListener("DOMContentLoaded", () => {
    for (const picture of document.querySelectorAll("main img, .diagram-drawing")) {
      if (!picture.closest("a, summary, button")) offer(/** @type {HTMLElement} */ (picture));
    }
  });
})();
