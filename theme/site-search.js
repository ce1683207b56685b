// Only in a site: ranks the pages by the index, and shows the match that an address names.

/**
 * A page that answers a query.
 * @typedef {object} Result
 * @property {string} url
 * @property {string} title
 * @property {string[]} trail The labels above it in the tree.
 * @property {Answer[]} answers Never empty. The best is first.
 * @property {number} score
 */

// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbSiteSearch = (() => {
  /** @typedef {[forms: string, count: number, pages: number[] | number, at: number]} Family */
  /** @typedef {{ version: string, heads: string[], texts: number[] }} Contents */
  /** @typedef {Term & { families: Map<Family, number>, isExtra?: boolean }} IndexedTerm */
  /** @typedef {ReturnType<typeof unpack>} Use */

  /** The text of so many pages is fetched at a time. */
  const BATCH = 5;
  /** So many pages are read to find the one that has a quoted phrase. */
  const QUOTED_BATCH = 20;
  /** The start of a word stands for so many families at most. */
  const MOST_FAMILIES = 12;
  /** Of those, so many may need a file of their own. */
  const MOST_LONG_LISTS = 2;
  /** What a short word of a long query weighs, if no page has it in a heading or a name. */
  const FILLER_WEIGHT = 0.1;
  /** A word is a subject if so large a share of its pages have it in a heading or a name. */
  const SUBJECT_SHARE = 0.2;
  /** The `Place` of `text.rs` at which the index has a command, or a longer heading's word. */
  const HEADING = 2;

  /** @type {Record<string, any>} Filled by the files in `_book/search/`. */
  const pieces = {};
  /** @type {Map<string, Promise<unknown>>} */
  const requests = new Map();
  /** @type {Contents} */
  let contents;

  const tree = () => /** @type {HTMLElement | null} */ (document.querySelector(".site-tree"));
  const root = () => tree()?.dataset.root ?? "";

  /** @param {string} name @param {string} version Unlike `fetch`, this works from a disk too. */
  function load(name, version = contents.version) {
    const src = `${root()}${tree()?.dataset.search ?? "_book"}/${name}.js?v=${version}`;
    if (!requests.has(src)) {
      const script = Object.assign(document.createElement("script"), { src });
      const request = new Promise((resolve, reject) => {
        script.addEventListener("load", resolve);
        script.addEventListener("error", reject);
      });
      request.catch(() => requests.delete(src)).finally(() => script.remove());
      requests.set(src, request);
      document.head.append(script);
    }
    return requests.get(src);
  }

  /** @param {string} name */
  async function piece(name) {
    await load(`search/${name}`);
    return pieces[name];
  }

  /** Call it before a search. It looks again each time, since the site may have been built anew. */
  async function refresh() {
    await load("search/index", String(Date.now()));
    if (pieces.index.version !== contents?.version) requests.clear();
    contents = pieces.index;
  }

  /** @param {string} word @returns {Promise<Family[]>} At least all that start as it does. */
  async function familiesNear(word) {
    const head = [...word].slice(0, rbQuery.STARTS_UNSPACED.test(word) ? 1 : 3).join("");
    const number = contents.heads.findLastIndex((first) => first <= head);
    return contents.heads.length ? piece(`words-${Math.max(number, 0)}`) : [];
  }

  /** @param {Family[]} families */
  const formsIn = (families) => families.flatMap(([forms]) => forms.split(" "));

  /** @param {IndexedTerm} term @param {string} word What it may mean. @param {number} sureness */
  async function addFamilies(term, word, sureness) {
    const near = await familiesNear(word);
    const forms = rbQuery.formsOf({ ...term, word }, formsIn(near));
    const likely = [];
    for (const family of near) {
      const likeness = Math.max(...formsIn([family]).map((form) => forms.get(form) ?? 0));
      const least = term.families.get(family) ?? (term.isExtra ? 0.9 : 0);
      if (likeness * sureness > least) likely.push({ family, likeness });
    }
    likely.sort((a, b) => b.likeness - a.likeness || b.family[1] - a.family[1]);
    let longLists = 0;
    for (const { family, likeness } of likely.slice(0, MOST_FAMILIES)) {
      if (!Array.isArray(family[2]) && ++longLists > MOST_LONG_LISTS) continue;
      term.families.set(family, likeness * sureness);
      for (const form of formsIn([family])) term.forms.set(form, likeness * sureness);
    }
  }

  /** @param {IndexedTerm} term */
  async function lookUp(term) {
    await addFamilies(term, term.word, 1);
    if (term.isExtra || rbQuery.STARTS_UNSPACED.test(term.word)) return;
    // That a typo has the root of some word, as "funtions" has that of "fun", proves nothing.
    if ([...term.forms.keys()].some((form) => form.startsWith(term.word))) return;
    const likeliest = (await piece("spelling")).split(" ");
    const known = [...formsIn(await familiesNear(term.word)), ...likeliest];
    const words = rbQuery.corrections(term.word, known).slice(0, 4);
    term.isLast = false;
    await Promise.all(words.map((word) => addFamilies(term, word, 0.85)));
  }

  /** @param {string} query @returns {Promise<IndexedTerm[]>} */
  async function termsOf(query) {
    /** @param {string} word @param {boolean} isExtra @returns {IndexedTerm} */
    const termOf = (word, isExtra) => {
      return { word, isExtra, isLast: false, forms: new Map(), families: new Map(), weight: 1 };
    };
    const terms = [];
    // A flag that the site has is one word. Any other is sought by its parts.
    for (const flag of query.match(rbQuery.FLAG) ?? []) {
      const term = termOf(flag.toLowerCase(), true);
      await lookUp(term);
      if (!term.families.size) continue;
      terms.push({ ...term, isExtra: false });
      query = query.replace(flag, "");
    }
    const rest = rbQuery.termsOf(query).map((term) => ({ ...termOf("", false), ...term }));
    // The index has each short heading, and the start of each command, as one word too.
    const words = rest.map(({ word }) => word);
    if (words.length > 1) rest.push(termOf(`#${words.join("")}`, true));
    // The words after a command's first two may be its arguments.
    if (words.length > 2) rest.push({ ...termOf(`#${words[0]}${words[1]}`, true), weight: 0.5 });
    for (const piece of query.toLowerCase().split(/\s+/)) {
      const name = piece.match(/[a-z\d]+(?:[-_]+[a-z\d]+)+/)?.[0];
      if (name) rest.push(termOf(name.replace(/[-_]/g, ""), true));
      if (/^[!-/:-@[-`{-~]{2,3}$/.test(piece)) rest.push(termOf(piece, true));
    }
    await Promise.all(rest.map(lookUp));
    return [...terms, ...rest];
  }

  /** @param {number} packed As `lexicon.rs` packs it. @param {number} likeness */
  function unpack(packed, likeness) {
    const [mentions, place] = [packed & 15, (packed >> 4) & 3];
    const [titleLength, nameLength] = [(packed >> 6) & 15, packed >> 10];
    const isNamed = titleLength + nameLength > 0;
    return {
      isHeaded: likeness > 0.85 && (isNamed || place > 0),
      // Many pages show a command once, and the one that explains it shows it again and again.
      ofCommand: place === HEADING ? 2 * (mentions / 15) ** 2 : 0,
      score: likeness * (mentions / 15 + place / 4 + (titleLength ? 1.25 : isNamed ? 1 : 0)),
      named: isNamed ? likeness : 0,
      ofTitle: titleLength && likeness / titleLength,
      ofName: nameLength && likeness / nameLength,
    };
  }

  /** @param {IndexedTerm} term By page, the best use that the page makes of it. */
  async function usesOf({ families }) {
    const lists = [...families.keys()].map(async ([, , pages, position]) => {
      return Array.isArray(pages) ? pages : (await piece(`pages-${pages}`))[position];
    });
    const likenesses = [...families.values()];
    /** @type {Map<number, Use>} */
    const uses = new Map();
    for (const [number, list] of (await Promise.all(lists)).entries()) {
      for (let at = 0, page = 0; at < list.length; at += 2) {
        page += list[at];
        const use = unpack(list[at + 1], likenesses[number]);
        if (use.score > (uses.get(page)?.score ?? 0)) uses.set(page, use);
      }
    }
    return uses;
  }

  /** @param {Use[]} uses @param {boolean} mayBeFiller @returns {number} How much a word tells. */
  function weightOf(uses, mayBeFiller) {
    const pageCount = contents.texts.reduce((sum, count) => sum + count, 0);
    // A word that nearly every page has, such as the project's name, tells next to nothing.
    const lacking = 1 - uses.length / (pageCount + 1);
    const rarity = lacking * (1 + Math.log(1 + pageCount / uses.length));
    if (!mayBeFiller) return rarity;
    const headed = uses.filter((use) => use.isHeaded).length / uses.length;
    return rarity * Math.min(1, FILLER_WEIGHT + headed / SUBJECT_SHARE);
  }

  /** @param {IndexedTerm[]} terms It gives them their weights. The best page is first. */
  async function rank(terms) {
    const uses = await Promise.all(terms.map(usesOf));
    let total = 0;
    for (const [at, term] of terms.entries()) {
      term.weight *= weightOf([...uses[at].values()], Boolean(term.mayBeFiller));
      if (!term.isExtra) total += term.weight;
    }
    const ranked = [];
    for (const page of new Set(uses.flatMap((byPage) => [...byPage.keys()]))) {
      let [score, found, named, ofTitle, ofName] = [0, 0, 0, 0, 0];
      for (const [at, { weight, isExtra }] of terms.entries()) {
        const use = uses[at].get(page);
        if (!use) continue;
        score += (weight * ((isExtra && use.ofCommand) || use.score)) / (total || weight);
        if (isExtra) continue;
        found += weight;
        named += (weight * use.named) / total;
        ofTitle += use.ofTitle;
        ofName += use.ofName;
      }
      // A page is about the query if each is most of the other's name.
      const [title, name] = [Math.min(ofTitle, 1), Math.min(ofName, 1)];
      score += named * (2.5 * Math.max(title, 0.9 * name) + 0.3 * Math.min(title, name));
      const share = total ? found / total : 1;
      ranked.push({ page, share, score: score * share ** 2 });
    }
    const fullest = ranked.reduce((most, { share }) => Math.max(most, share), 0);
    const full = ranked.filter(({ share }) => share > 0.6 * fullest);
    return full.sort((a, b) => b.score - a.score || a.page - b.page);
  }

  /** @param {number} number */
  async function readPage(number) {
    let file = 0;
    while (number >= contents.texts[file]) number -= contents.texts[file++];
    await load(`search-${file}`);
    const [address, title, own, trail] = rbSite.index[file].pages[number];
    /** @type {Section[]} */
    const sections = own.map(([anchor, heading, text]) => {
      return { anchor, heading, text: `${heading}\n${text}` };
    });
    // A title from the settings or the front matter may be in no heading.
    if (!sections.some(({ heading }) => heading === title)) {
      sections.unshift({ anchor: "", heading: title, text: `${title}\n${own[0]?.[2] ?? ""}` });
    }
    return { url: root() + address, title, trail, sections };
  }

  /**
   * `unknown` has the words that no page has. Each call of `next` gives a few more results.
   * @param {string} query
   */
  async function search(query) {
    const all = await termsOf(query);
    const terms = all.filter((term) => term.families.size);
    const ranked = await rank(terms);
    const count = ranked.length;
    const isQuoted = /^\s*["“„«].+["”“»]\s*$/.test(query);
    const shown = terms.filter((term) => !term.isExtra);

    /** @param {{ page: number, score: number }} entry @returns {Promise<Result>} */
    async function resultOf({ page, score }) {
      const { sections, ...about } = await readPage(page);
      // A word of the title holds for every section, so the other words choose among them.
      const ofTitle = rbQuery.termsOf(about.title).map(({ word }) => word);
      const weighed = shown.map((term) => {
        const isInTitle = ofTitle.some((word) => term.forms.has(word));
        return isInTitle ? { ...term, weight: term.weight / 10 } : term;
      });
      const forms = shown.flatMap((term) => [...term.forms.keys()]);
      for (const section of sections) {
        // Cutting a section into words is the slow part, and most sections have nothing to find.
        const apart = section.text.toLowerCase().normalize("NFD");
        const bare = apart.replace(/[\u0300-\u036f ]/g, "").normalize();
        if (!forms.some((form) => bare.includes(form))) section.words = [];
      }
      const answers = rbQuery.answers(sections, query, weighed);
      // Only its file's name may match.
      const [section] = sections;
      const matches = [{ section, start: 0, end: 0, number: 0, rank: 0 }];
      if (!answers.length) {
        answers.push({ section, score: 0, share: 0, hasPhrase: false, hits: [], matches });
      }
      const { score: best } = answers[0];
      // A page that is about the query opens at its top.
      const top = answers.findIndex(({ section, hits }) => {
        const inTitle = hits.filter(({ end }) => end <= about.title.length);
        const has = (/** @type {Term} */ { forms }) => inTitle.some(({ word }) => forms.has(word));
        return section.heading === about.title && shown.every(has);
      });
      if (top > 0) answers.unshift(...answers.splice(top, 1));
      if (isQuoted && answers.some((answer) => answer.hasPhrase)) {
        answers.sort((a, b) => Number(b.hasPhrase) - Number(a.hasPhrase));
        score += 100;
      }
      // The index cannot tell whether the words stand together, but the text can.
      return { ...about, answers, score: score + best / 2 };
    }

    async function next() {
      const batch = ranked.splice(0, isQuoted ? QUOTED_BATCH : BATCH);
      const results = await Promise.all(batch.map(resultOf));
      return results.sort((a, b) => b.score - a.score);
    }

    const missing = all.filter(({ families, isExtra, word }) => {
      return !families.size && !isExtra && !rbQuery.STARTS_UNSPACED.test(word);
    });
    return { count, unknown: missing.map(({ word }) => word), next };
  }

  /** @param {string} page @param {Match} match @param {string} query It says what to show there. */
  function addressOf(page, { section, start, end, number }, query) {
    const url = new URL(page, document.baseURI);
    url.searchParams.set("search", query);
    const mark = section.text.slice(start, end);
    if (mark.toLowerCase() !== query.toLowerCase()) url.searchParams.set("mark", mark);
    if (number > 0) url.searchParams.set("match", String(number + 1));
    url.hash = section.anchor;
    return url;
  }

  /** Shows the match that the address names. */
  function showMatch() {
    const asked = new URLSearchParams(location.search);
    const words = asked.get("mark") ?? asked.get("search");
    if (!words) return;
    const anchor = decodeURIComponent(location.hash.slice(1));
    const all = rbMatching.readPage();
    const named = all.filter((section) => section.anchor === anchor);
    const matches = rbQuery.searchPage(named.length ? named : all, words)[0]?.matches ?? [];
    const wanted = matches.find(({ number }) => number + 1 === Number(asked.get("match")));
    const range = matches.length ? rbMatching.rangeOf(wanted ?? matches[0]) : undefined;
    if (range) rbPlace.showMatch(range);
  }

  /** @param {URL} url */
  function goTo(url) {
    if (url.pathname !== location.pathname) return location.assign(url);
    rbPlace.remember();
    history.pushState(null, "", url);
    document.getElementById(decodeURIComponent(url.hash.slice(1)))?.scrollIntoView();
    showMatch();
  }

  addEventListener("load", () => {
    // After a reload or Back, the reader may be far from the match. The timer lets the browser go
    // to the section first.
    if (rbPlace.isFirstVisit()) setTimeout(showMatch);
  });

  const canSearch = () => typeof rbSite === "object" && Boolean(tree());
  return { pieces, canSearch, refresh, readPage, search, addressOf, goTo };
})();
