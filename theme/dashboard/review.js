// What a person has to read: open objections, what was allowed to change, and the diffs.
import { changesFold, coloured } from "./diff.js";
import { draw, drawRows, element, part, prose } from "./dom.js";
import { isLive } from "./format.js";

/** @import { Evidence, Objection, Run } from "./format.js" */

/** @param {Run} run */
export function showReview(run) {
  const ofRun = { run: run.run, isLive: isLive(run) };
  part("to-decide").hidden = run.objections.length === 0;
  const objections = run.objections.map((objection) => ({ objection, ...ofRun }));
  drawRows(part("objections"), objections, objectionCard);

  part("was-allowed").hidden = run.allowed.length === 0;
  const allowed = run.allowed.map((change) => ({ ...change, run: run.run }));
  drawRows(part("allowed"), allowed, ({ text, diff, evidence, run: number }) => {
    const title = element("h3", "", ...prose(text));
    return element("div", "case warn", title, ...exhibits({ ...evidence, diff }, [], number));
  });

  draw(part("diffs"), [run.run, run.started], () => [
    changesFold("What this run changed", { run: run.run }),
    changesFold("What the whole branch changed", { run: run.run, branch: 1 }),
  ]);
}

/** @param {{objection: Objection, run: number, isLive: boolean}} data */
function objectionCard({ objection, run, isLive: isRunning }) {
  const { number, text, evidence, criteria, is_current: isCurrent } = objection;
  const title = element("h3", "", number > 0 && `${number}. `, ...prose(text));
  const card = element("div", "case bad", title, ...exhibits(evidence, criteria, run));
  // The numbers of an earlier run may stand for other objections by now.
  if (isCurrent) {
    const when = isRunning ? "Once the run has ended, accept it with" : "If it is right, type";
    card.append(element("p", "accept", `${when} `, element("code", "", `ralph accept ${number}`)));
  }
  return card;
}

/**
 * @param {Evidence} evidence
 * @param {string[]} criteria
 * @param {number} run
 */
function exhibits({ story, commit, diff, command, output, left_out, words, answer }, criteria, run) {
  const asked = criteria.map((criterion) => element("li", "", ...prose(criterion)));
  const list = element("dl", "");
  /**
   * @param {string} name
   * @param {...(Node | string | false)} content
   */
  const add = (name, ...content) => list.append(element("dt", "", name), element("dd", "", ...content));
  if (story) add("For", story, asked.length > 0 && element("ul", "entries", ...asked));
  if (commit) add("Commit", commit);
  if (diff) add("The change", coloured(diff));
  if (output.length > 0) {
    add("What fails", element("code", "", command), element("pre", "", output.join("\n")));
  }
  if (left_out.length > 0) add("Not in git", element("pre", "", left_out.join("\n")));
  if (words) add("The agent said", words);
  if (answer) add("Once it was told", answer);
  const hash = commit?.split(" ")[0];
  return hash ? [list, changesFold("All that it changed then", { run, commit: hash })] : [list];
}
