// Builds elements, and changes the page without disturbing its reader.

/** @typedef {Node | string | false | null | undefined} Child */

/** What each element was last drawn from. @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, so nothing that an agent wrote is ever read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) {
    if (child) made.append(child);
  }
  return made;
}

/**
 * A list item behind a mark.
 * @param {{tone: string, mark: string, meaning: string}} sign
 * @param {...Child} content
 */
export function marked({ tone, mark, meaning }, ...content) {
  const icon = element("span", "mark", mark);
  icon.role = "img";
  icon.ariaLabel = meaning;
  return element("li", tone, icon, element("div", "", ...content));
}

/**
 * Text in which what stands between backticks is code.
 * @param {string} text
 */
export function prose(text) {
  const pieces = text.split(/`([^`]+)`/);
  return pieces.map((piece, index) => (index % 2 === 1 ? element("code", "", piece) : piece));
}

/**
 * @param {Element} target
 * @param {unknown} data
 */
function isNewFor(target, data) {
  const key = JSON.stringify(data);
  const isNew = drawnFrom.get(target) !== key;
  drawnFrom.set(target, key);
  return isNew;
}

/**
 * Leaves an element alone while its data stays the same, so that selection and focus survive.
 * @param {Element} target
 * @param {unknown} data
 * @param {() => (Node | string)[]} view
 */
export function draw(target, data, view) {
  if (isNewFor(target, data)) target.replaceChildren(...view());
}

/**
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  draw(target, text, () => [text]);
}

/**
 * The same for each child of a list. A row that had the focus hands it to its replacement.
 * @template Data
 * @param {Element} list
 * @param {Data[]} rows
 * @param {(data: Data) => HTMLElement} view
 */
export function drawRows(list, rows, view) {
  const oldRows = [...list.children];
  for (const [index, data] of rows.entries()) {
    const old = oldRows[index];
    if (old && !isNewFor(old, data)) continue;
    const row = view(data);
    isNewFor(row, data);
    const hadFocus = old?.contains(document.activeElement);
    if (old) old.replaceWith(row);
    else list.append(row);
    if (hadFocus) (row.querySelector("a") ?? row).focus({ preventScroll: true });
  }
  for (const old of oldRows.slice(rows.length)) old.remove();
}

/**
 * Makes a change, and then scrolls so that what was being read is where it was. Not every browser
 * does that by itself.
 * @param {() => void} change
 */
export function keepingPlace(change) {
  const anchor = scrollY > 0 ? beingRead() : undefined;
  const before = anchor?.getBoundingClientRect().top ?? 0;
  change();
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

/** The card or section that has the focus, else the one in the middle of the window. */
function beingRead() {
  const blocks = "article, #run section";
  const focused = document.activeElement?.closest(blocks);
  const box = focused?.getBoundingClientRect();
  if (focused && box && box.bottom > 0 && box.top < innerHeight) return focused;
  const all = [...document.querySelectorAll(blocks)];
  return all.findLast((block) => {
    const { top, height } = block.getBoundingClientRect();
    return height > 0 && top < innerHeight / 2;
  });
}

/** @param {HTMLElement} target */
export function jumpTo(target) {
  // The middle of a tall card would leave its heading out of sight.
  const isTall = target.offsetHeight > innerHeight / 2;
  target.scrollIntoView({ block: isTall ? "start" : "center" });
  target.focus({ preventScroll: true });
}

/**
 * A link to a whole log, as plain text.
 * @param {string} text
 * @param {"stdout" | "checks"} log
 * @param {number} run
 * @param {number} iteration
 */
export function logLink(text, log, run, iteration) {
  const link = element("a", "", text);
  link.href = `log/${log}?run=${run}&iteration=${iteration}`;
  link.target = "_blank";
  return link;
}
