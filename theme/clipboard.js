// Buttons that copy, for code blocks and for a page's Markdown.
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbClipboard = (() => {
  /** @param {string} text @returns {Promise<boolean>} */
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Plain http has no clipboard API.
      const area = document.createElement("textarea");
      area.value = text;
      area.readOnly = true;
      area.style.cssText = "position: fixed; top: 0; opacity: 0";
      document.body.append(area);
      area.select();
      const worked = document.execCommand("copy");
      area.remove();
      return worked;
    }
  }

  /** @param {string} label @param {() => string | Promise<string>} getText */
  function button(label, getText) {
    const element = document.createElement("button");
    element.type = "button";
    element.textContent = label;
    element.ariaLive = "polite";
    element.addEventListener("click", async () => {
      const worked = await Promise.resolve(getText()).then(copy, () => false);
      element.textContent = rbWord(worked ? "copied" : "not_copied");
      element.focus({ preventScroll: true });
      setTimeout(() => (element.textContent = label), 1600);
    });
    return element;
  }

  return { button };
})();
