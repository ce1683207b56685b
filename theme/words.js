// The theme's words for scripts.
/** @type {Record<string, string>} A build fills this in, in English. */
const rbWords = {};

/** @param {string} key @param {string | number} [value] It fills the word's gap. */
// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
function rbWord(key, value = "") {
  return rbWords[key].replace("{}", () => String(value));
}
