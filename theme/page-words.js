// Only in a page that has other words than the English ones. A <meta> gives those.
(() => {
  function readWords() {
    const words = document.querySelector('meta[name="rb:words"]')?.getAttribute("content");
    Object.assign(rbWords, JSON.parse(words ?? "{}"));
  }
  readWords();
  // A project's own template may print the tag after the script.
  document.addEventListener("readystatechange", readWords, { once: true });
})();
