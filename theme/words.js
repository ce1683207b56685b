// The theme's words for scripts. A page in another language than English has its own in a <meta>.
/** @type {Record<string, string>} A build fills this in. */
const rbEnglishWords = {};

/** @param {string} key @param {string | number} [value] It fills the word's gap. */
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
function rbWord(key, value = "") {
  const ofPage = document.querySelector('meta[name="rb:words"]')?.getAttribute("content");
  /** @type {string} */
  const word = JSON.parse(ofPage ?? "{}")[key] ?? rbEnglishWords[key];
  return word.replace("{}", () => String(value));
}
