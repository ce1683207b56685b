// Only with a code block: its Copy and Wrap buttons.
(() => {
  /** @param {HTMLElement} pre */
  function textToCopy(pre) {
    return typeof rbSession === "object" ? rbSession.textToCopy(pre) : (pre.textContent ?? "");
  }

  /** @param {HTMLElement} pre @returns {HTMLElement} Shown only while a line is too long. */
  function wrapButton(pre) {
    const button = document.createElement("button");
    button.type = "button";
    button.className = "wrap-btn";
    button.textContent = rbWord("wrap");
    button.ariaPressed = "false";
    button.hidden = true;
    button.addEventListener("click", () => {
      button.ariaPressed = String(pre.classList.toggle("is-wrapped"));
    });
    const update = () => {
      button.hidden = button.ariaPressed === "false" && pre.scrollWidth <= pre.clientWidth;
    };
    new ResizeObserver(update).observe(pre);
    return button;
  }

  addEventListener("DOMContentLoaded", () => {
    for (const block of document.querySelectorAll(".code-block")) {
      const pre = block.querySelector("pre");
      // A project's own page.js may have added a button already.
      if (!pre || block.querySelector(".copy-btn[data-ready]")) continue;
      // A button in a kept block calls a script that the page no longer has.
      block.querySelector(".copy-btn")?.remove();
      const copyButton = rbClipboard.button(rbWord("copy"), () => textToCopy(pre));
      copyButton.className = "copy-btn";
      copyButton.dataset.ready = "";
      const tools = document.createElement("div");
      tools.className = "code-tools";
      tools.append(wrapButton(pre), copyButton);
      const header = block.querySelector(".code-block-header");
      if (header) header.append(tools);
      else block.prepend(tools);
    }
  });
})();
