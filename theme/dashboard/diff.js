// Diffs, which are fetched only when the reader opens them.
import { element } from "./dom.js";
import { get } from "./server.js";

/** @typedef {{path: string, kind: string, added: number, removed: number}} ChangedFile */
/** @typedef {{label: string, from: string, to: string, files: ChangedFile[]}} Span */

const GROUPS = { tests: "Tests", settings: "Settings", code: "Code" };
/** The browser lays out only those blocks of lines that are near the window. */
const LINES_IN_BLOCK = 200;
const LONGEST_LINE = 2000;
/** Files open by themselves until they add up to this many changed lines, or this many files. */
const OPEN_LINES = 400;
const OPEN_FILES = 8;
const FILES_AT_ONCE = 300;

/**
 * Text in git's unified form, coloured.
 * @param {string} text
 */
export function coloured(text) {
  const lines = text.trimEnd().split("\n");
  const pane = element("div", "diff");
  for (let start = 0; start < lines.length; start += LINES_IN_BLOCK) {
    const some = lines.slice(start, start + LINES_IN_BLOCK);
    const block = element("div", "", ...some.map((line, index) => row(line, lines, start + index)));
    block.style.containIntrinsicHeight = `auto ${some.length}lh`;
    pane.append(block);
  }
  return pane;
}

/**
 * @param {string} line
 * @param {string[]} lines
 * @param {number} index
 */
function row(line, lines, index) {
  const text = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
  const namesOldFile = line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ ");
  const namesNewFile = line.startsWith("+++ ") && lines[index - 1]?.startsWith("--- ");
  if (namesOldFile || namesNewFile || line.startsWith("@@")) return element("div", "place", text);
  if (line.startsWith("+")) return element("ins", "", text);
  if (line.startsWith("-")) return element("del", "", text);
  return element("div", "", text);
}

/**
 * A fold that is filled afresh each time that it opens.
 * @param {string} className
 * @param {(Node | string)[]} title
 * @param {() => Promise<Node[]>} load
 */
function fold(className, title, load) {
  const body = element("div", "");
  const details = element("details", className, element("summary", "", ...title), body);
  details.addEventListener("toggle", async () => {
    if (!details.open) return body.replaceChildren();
    body.replaceChildren(element("p", "muted", "Loading…"));
    const content = await load().catch((error) => [element("p", "muted", error.message)]);
    body.replaceChildren(...content);
  });
  return details;
}

/**
 * @param {string} title
 * @param {Record<string, string | number>} what the run, and the part of it
 */
export function changesFold(title, what) {
  return fold("changes", [title], async () => {
    /** @type {Span[]} */
    const spans = await get("changes", what);
    const changed = spans.filter((span) => span.files.length > 0);
    if (changed.length === 0) return [element("p", "muted", "No committed change is known.")];
    return changed.flatMap(groups);
  });
}

/** @param {Span} span */
function groups(span) {
  const allowance = { lines: OPEN_LINES, files: OPEN_FILES };
  /** @param {ChangedFile} file */
  const view = (file) => {
    const made = fileFold(span, file);
    const size = file.added + file.removed;
    if (size <= allowance.lines && allowance.files > 0) {
      allowance.lines -= size;
      allowance.files -= 1;
      made.open = true;
    }
    return made;
  };
  /** @type {HTMLElement[]} */
  const parts = span.label ? [element("p", "muted", span.label)] : [];
  for (const [kind, name] of Object.entries(GROUPS)) {
    const files = span.files.filter((file) => file.kind === kind);
    if (files.length === 0) continue;
    const title = element("p", "eyebrow", `${name} (${files.length})`);
    parts.push(element("div", `group ${kind}`, title, ...firstOf(files, view)));
  }
  return parts;
}

/**
 * As many as the page takes at once, and a button for the rest.
 * @param {ChangedFile[]} files
 * @param {(file: ChangedFile) => HTMLElement} view
 * @returns {HTMLElement[]}
 */
function firstOf(files, view) {
  const rows = files.slice(0, FILES_AT_ONCE).map(view);
  const rest = files.slice(FILES_AT_ONCE);
  if (rest.length === 0) return rows;
  const more = element("button", "", `Show more (${rest.length} left)`);
  more.addEventListener("click", () => more.replaceWith(...firstOf(rest, view)));
  return [...rows, more];
}

/**
 * @param {Span} span
 * @param {ChangedFile} file
 */
function fileFold({ from, to }, { path, added, removed }) {
  const title = [element("code", "", path), element("small", "", ` +${added} −${removed}`)];
  return fold("file", title, async () => [coloured(await get("diff", { from, to, path }))]);
}
