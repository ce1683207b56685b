// The list of stories or tasks.
import { changesFold } from "./diff.js";
import { drawRows, element, jumpTo, marked, part, write } from "./dom.js";
import { isLive } from "./format.js";

/** @import { Item, Run } from "./format.js" */

const EVIDENCE = {
  proven: "proven by a command",
  reviewed: "reviewed",
  word: "on the agent's word",
};

/** The index of the item in hand, else of the first that is not done. -1 if all are. */
let current = -1;

/** @param {Run} run */
export function showProgress(run) {
  const items = run.progress?.items ?? [];
  const story = isLive(run) ? run.iterations.at(-1)?.story : null;
  const inHand = items.findIndex((item) => item.title === story);
  current = inHand >= 0 ? inHand : items.findIndex((item) => !item.done);
  const hasStories = run.progress?.of === "stories";
  const noun = hasStories ? "story" : "task";
  part("progress").hidden = run.progress === null;
  part("to-story").hidden = current < 0;
  write(part("to-story"), inHand >= 0 ? `Current ${noun}` : `First open ${noun}`);

  const done = items.filter((item) => item.done).length;
  write(part("progress-title"), hasStories ? "Stories" : "Plan");
  write(part("progress-count"), `${done} of ${items.length} done`);
  const bar = /** @type {HTMLProgressElement} */ (part("progress-bar"));
  bar.max = Math.max(items.length, 1);
  bar.value = done;
  const rows = items.map((item, index) => ({
    item,
    isInHand: index === inHand,
    place: { run: run.run, story: index },
  }));
  drawRows(part("items"), rows, itemRow);
}

export function jumpToStory() {
  const row = part("items").children[current];
  if (row instanceof HTMLElement) jumpTo(row);
}

/** @param {{item: Item, isInHand: boolean, place: {run: number, story: number}}} row */
function itemRow({ item, isInHand, place }) {
  const { sign, detail } = standing(item, isInHand);
  const isOnTrust = item.done && (item.basis ?? "word") === "word";
  const note = detail && element("small", isOnTrust ? "warn" : "", detail);
  const wasTried = item.done || isInHand || item.set_aside !== undefined;
  const row = marked(sign, `${item.title} `, note, wasTried && changesFold("Diff", place));
  row.tabIndex = -1;
  return row;
}

/**
 * @param {Item} item
 * @param {boolean} isInHand
 */
function standing(item, isInHand) {
  if (item.done) {
    const sign = { tone: "good", mark: "✓", meaning: "done" };
    return { sign, detail: EVIDENCE[item.basis ?? "word"] };
  }
  if (item.set_aside !== undefined) {
    const sign = { tone: "bad", mark: "✗", meaning: "failed" };
    return { sign, detail: `set aside: ${item.set_aside}` };
  }
  if (isInHand) return { sign: { tone: "live", mark: "▸", meaning: "in progress" } };
  const sign = { tone: "", mark: "○", meaning: "open" };
  return { sign, detail: item.waits_for && `waits for ${item.waits_for.join(", ")}` };
}
