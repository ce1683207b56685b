// Only with a picture that has a dark or light variant: the variant follows the theme switch.
addEventListener("DOMContentLoaded", () => {
  const SCHEME = /\(\s*prefers-color-scheme\s*:\s*(dark|light)\s*\)/g;
  const root = document.documentElement;
  const sources = [...document.querySelectorAll("source")].map((source) => {
    return { source, media: source.media };
  });

  /** @param {string} [scheme] With none, the system chooses. */
  function showVariants(scheme) {
    for (const { source, media } of sources) {
      const decided = media.replace(SCHEME, (query, wanted) => {
        if (!scheme) return query;
        // The query stays, since pictures.css knows such a picture by it.
        return wanted === scheme ? `(${query} or (width))` : `(${query} and (width: 0))`;
      });
      if (source.media !== decided) source.media = decided;
    }
  }

  const followSwitch = () => showVariants(root.dataset.theme);
  new MutationObserver(followSwitch).observe(root, { attributeFilter: ["data-theme"] });
  addEventListener("beforeprint", () => showVariants("light"));
  addEventListener("afterprint", followSwitch);
  followSwitch();
});
