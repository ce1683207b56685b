// Works out what a query means, whatever its slips, and which sections of a page answer it best.

/**
 * One word of a query.
 * @typedef {object} Term
 * @property {string} word In lower case, and without accents.
 * @property {boolean} isLast The reader may still be typing it.
 * @property {boolean} [mayBeFiller] It is a short word of a long query, as "wie" and "est" are.
 * @property {Map<string, number>} forms The words that it may mean, each with how surely, up to 1.
 * @property {number} weight A rare word weighs more.
 */

/** @typedef {{ word: string, start: number, end: number }} Word */

/**
 * A section that answers a query.
 * @typedef {object} Answer
 * @property {Section} section
 * @property {number} score The highest comes first.
 * @property {number} share How much of the query it has, up to 1.
 * @property {boolean} hasPhrase Whether it has the very letters that were typed.
 * @property {Word[]} hits The words to mark.
 * @property {Match[]} matches Never empty. The one to go to is first.
 */

// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const rbQuery = (() => {
  // The index is cut into words by the same rules, in `search_index/words.rs`.
  const FILLERS = new Set(
    `a about an and are as at be by can could do does for from how i in is it me my of on or s
    should that the there this to we what when where which why with you your`.split(/\s+/),
  );
  /** What another language's filler weighs. It is known by being short, and in no heading. */
  const FILLER_WEIGHT = 0.1;
  const UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{2ffff}";
  const LETTER = "[\\p{L}\\p{N}\\p{M}]";
  const PAIR = `(?=${LETTER})([${UNSPACED}])(?=( ?(?=${LETTER})[${UNSPACED}])?)`;
  const WORD = new RegExp(`${PAIR}|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
  const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
  const FLAG = /(?<![\w-])--?[a-z][\w-]*/gi;
  /** Under a project's own scripts, a match of words that stand apart ranks so low or lower. */
  const LOOSE_RANK = 6;
  const ENDING = /(?<=...)(?:[ai]?tions?|ions?|ments?|ings?|ie[sd]|ers?|ed|es|ly|e|y|(?<!s)s)$/;

  /** @param {string} word */
  function fold(word) {
    if (/^\w+$/.test(word)) return word.toLowerCase();
    const apart = word.toLowerCase().normalize("NFD");
    return apart.replace(/[\u0300-\u036f]/g, "").normalize();
  }

  /** @param {string} text @returns {Word[]} In a script without spaces, each pair of characters. */
  function wordsOf(text) {
    const words = [];
    for (const { 0: found, 2: next = "", index: start } of text.matchAll(WORD)) {
      const word = fold(found + next.trim());
      words.push({ word, start, end: start + found.length + next.length });
    }
    return words;
  }

  /** @param {string} text @returns {string[]} Fillers count only where there is nothing else. */
  function tellingWords(text) {
    const words = [];
    let end = 0;
    for (const word of wordsOf(text.normalize())) {
      // The last character of a run is in the pair before it.
      if (word.end > end) words.push(word.word);
      end = word.end;
    }
    const telling = words.filter((word) => !FILLERS.has(word));
    return [...new Set(telling.length ? telling : words)];
  }

  /** @param {string} query @returns {Term[]} With no forms yet. */
  function termsOf(query) {
    const words = tellingWords(query);
    return words.map((word) => {
      const mayBeFiller = words.length > 2 && /^\D{1,6}$/.test(word);
      return { word, isLast: word === words.at(-1), mayBeFiller, forms: new Map(), weight: 1 };
    });
  }

  /** @param {string} word @returns {string} Less an English ending, as a rough stem. */
  function rootOf(word) {
    return word.replace(ENDING, "").replace(/(?<=...)(?:at|(?<=(.))\1)$/, "");
  }

  /** @param {string} a @param {string} b @param {number} most Two letters swapped are one slip. */
  function isWithin(a, b, most) {
    if (a === b) return true;
    if (most === 0 || Math.abs(a.length - b.length) > most) return false;
    let same = 0;
    while (a[same] === b[same]) same++;
    /** @type {(inA: number, inB: number) => boolean} */
    const skipping = (inA, inB) => isWithin(a.slice(same + inA), b.slice(same + inB), most - 1);
    const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
    return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (isSwap && skipping(2, 2));
  }

  /** @param {Term} term @param {string[]} known @returns {Map<string, number>} Typos aside. */
  function formsOf({ word, isLast }, known) {
    const forms = new Map();
    const root = rootOf(word);
    const isWhole = known.includes(word);
    const mayGoOn = STARTS_UNSPACED.test(word) || (word.length > 1 && (isLast || !isWhole));
    for (const form of known) {
      if (form === word) forms.set(form, 1);
      else if (form.startsWith(root) && rootOf(form) === root) forms.set(form, 0.9);
      else if (mayGoOn && form.startsWith(word)) forms.set(form, isWhole ? 0.5 : 0.75);
    }
    return forms;
  }

  /** @param {string} word @param {string[]} known @returns {string[]} The nearest of those. */
  function corrections(word, known) {
    if (word.length < 3 || /^\d+$/.test(word)) return [];
    const root = rootOf(word);
    /** @type {((form: string) => boolean)[]} */
    const guesses = [
      (form) => (word.length > 3 || form.length > 3) && isWithin(word, form, 1),
      (form) => root.length > 4 && isWithin(root, rootOf(form), 1),
      (form) => word.length > 7 && isWithin(word, form, 2),
      // An ending in another language.
      (form) => form.length > 4 && word.length - form.length < 4 && word.startsWith(form),
    ];
    for (const guess of guesses) {
      const near = known.filter(guess);
      if (near.length) return [...new Set(near)];
    }
    return [];
  }

  /** @param {Section} section @returns {Word[]} With its flags, and each half of `maxTurns`. */
  function wordsIn(section) {
    if (section.words) return section.words;
    const words = (section.words = wordsOf(section.text));
    for (const pattern of [FLAG, /(?<=[a-z])[A-Z]+[a-z\d]*|[A-Z]*[a-z]+(?=[A-Z])/g]) {
      for (const { 0: found, index: start } of section.text.matchAll(pattern)) {
        words.push({ word: found.toLowerCase(), start, end: start + found.length });
      }
    }
    return words.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** @param {Section} section @param {Word[]} hits It is the first of the fullest line. */
  function bestHit({ text }, hits) {
    /** @type {Map<number, Word[]>} */
    const lines = new Map();
    for (const hit of hits) {
      const line = text.lastIndexOf("\n", hit.start);
      if (!lines.has(line)) lines.set(line, []);
      lines.get(line)?.push(hit);
    }
    const variety = (/** @type {Word[]} */ line) => new Set(line.map((hit) => hit.word)).size;
    return [...lines.values()].sort((a, b) => variety(b) - variety(a))[0][0];
  }

  /** @param {Section} section @param {string} phrase @param {Term[]} terms @returns {Answer[]} */
  function answerOf(section, phrase, terms) {
    const words = wordsIn(section);
    const inHeading = (/** @type {{ end: number }} */ { end }) => end <= section.text.indexOf("\n");
    let [total, found, headed] = [0, 0, 0];
    for (const { forms, weight } of terms) {
      const own = words.filter(({ word }) => forms.has(word));
      /** @param {Word[]} some */
      const surest = (some) => {
        return some.reduce((most, { word }) => Math.max(most, forms.get(word) ?? 0), 0);
      };
      total += weight;
      found += weight * surest(own);
      headed += weight * surest(own.filter(inHeading));
    }
    const hits = words.filter(({ word }) => terms.some(({ forms }) => forms.has(word)));
    let matches = rbMatching.find([section], phrase).filter(({ rank }) => rank < LOOSE_RANK);
    const hasPhrase = matches.length > 0;
    if (!hasPhrase && !hits.length) return [];
    if (!hasPhrase) matches = [{ section, ...bestHit(section, hits), number: 0, rank: 0 }];

    const share = found / (total || 1);
    // The more of a heading the query is, the more the section is about it.
    const fill = Math.min(1, terms.length / (tellingWords(section.heading).length || 1));
    const headingScore = (headed / (total || 1)) ** 2 * (1 + fill);
    const phraseScore = hasPhrase ? (inHeading(matches[0]) ? 0.9 : 0.6) : 0;
    const score = share ** 2 + headingScore + phraseScore + Math.min(hits.length, 10) / 50;
    return [{ section, score, share, hasPhrase, hits, matches }];
  }

  /** @param {Section[]} sections @param {string} query @param {Term[]} terms The best first. */
  function answers(sections, query, terms) {
    // Quotes and a question mark are around a phrase, and no part of it.
    const phrase = query.trim().replace(/^["“„«](.+)["”“»]$|(?<=\p{L}{2})[?？!.]$/u, "$1");
    const all = sections.flatMap((section) => answerOf(section, phrase, terms));
    return all.sort((a, b) => b.score - a.score);
  }

  /** @param {Section[]} sections @param {string} query @returns {Answer[]} With no index. */
  function searchPage(sections, query) {
    const known = [...new Set(sections.flatMap(wordsIn).map(({ word }) => word))];
    const terms = termsOf(query);
    const headed = tellingWords(sections.map(({ heading }) => heading).join("\n"));
    for (const term of terms) {
      term.forms = formsOf(term, known);
      // That a typo has the root of some word, as "funtions" has that of "fun", proves nothing.
      const isKnown = known.some((form) => form.startsWith(term.word));
      for (const word of isKnown ? [] : corrections(term.word, known)) {
        for (const [form, sureness] of formsOf({ ...term, word }, known)) {
          if (!term.forms.has(form)) term.forms.set(form, sureness * 0.8);
        }
      }
      const isHeaded = headed.some((word) => term.forms.has(word));
      if (term.mayBeFiller && !isHeaded) term.weight = FILLER_WEIGHT;
    }
    const all = answers(sections, query, terms);
    /** @param {Answer} answer */
    const weightOf = ({ hits, hasPhrase }) => {
      const has = (/** @type {Term} */ { forms }) => hits.some(({ word }) => forms.has(word));
      return terms.reduce((sum, term) => (hasPhrase || has(term) ? sum + term.weight : sum), 0);
    };
    // A section that lacks a telling word is listed only if none has more of them.
    const most = Math.max(...all.map(weightOf));
    return all.filter((answer) => weightOf(answer) >= (Math.floor(most) || most));
  }

  return { FLAG, STARTS_UNSPACED, termsOf, formsOf, corrections, answers, searchPage };
})();
