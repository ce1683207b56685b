// The pane with the latest lines of one iteration's output.
import { draw, element, logLink, part, write } from "./dom.js";
import { get, wake } from "./server.js";

/** @import { Run } from "./format.js" */
/** @typedef {{lines: {kind: string, text: string}[], next: number, skipped: boolean}} Output */

const MOST_LINES = 2000;
/** A pane that is scrolled to within this many pixels of its end follows new lines. */
const NEAR_END = 24;

/** The iteration that the reader has chosen. @type {number | undefined} */
let pinned;
/** Whose lines the pane has, and the byte of the log to go on from. */
let shown = { key: "", next: 0 };

/** @param {number} [iteration] none, to follow the latest */
export function pinOutput(iteration) {
  pinned = iteration;
  part("output").focus();
  wake();
}

export function unpinOutput() {
  pinned = undefined;
}

/** @param {Run} run */
export async function showOutput(run) {
  const iteration = pinned ?? run.iterations.at(-1)?.iteration ?? 0;
  const key = `${run.run} ${run.started} ${iteration}`;
  const isSameLog = key === shown.key;
  const from = isSameLog ? shown.next : 0;
  /** @type {Output} */
  const { lines, next, skipped } = await get("output", { run: run.run, iteration, from });
  shown = { key, next };

  const pane = part("output");
  if (!isSameLog || skipped) {
    pane.replaceChildren();
    part("output-gap").hidden = !skipped;
  }
  const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_END;
  if (pane.childElementCount + lines.length > MOST_LINES) part("output-gap").hidden = false;
  pane.append(...lines.slice(-MOST_LINES).map(({ kind, text }) => element("div", kind, text)));
  for (const line of [...pane.children].slice(0, -MOST_LINES)) line.remove();
  if (wasAtEnd) pane.scrollTop = pane.scrollHeight;

  const title = iteration > 0 ? `Iteration ${iteration}` : "Before the first iteration";
  write(part("output-title"), title);
  draw(part("output-gap"), key, () => [
    "Earlier lines are not shown. ",
    logLink("Read it all", "stdout", run.run, iteration),
  ]);
  // The pane cuts long lines. Before the first iteration, no agent has run.
  const raw = iteration > 0 ? [logLink("Raw log", "stdout", run.run, iteration)] : [];
  draw(part("output-raw"), key, () => raw);
  part("follow").hidden = pinned === undefined;
}
