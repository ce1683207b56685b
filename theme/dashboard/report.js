// The top of the page: the answers of `ralph report`, and the run's figures.
import { draw, drawRows, element, logLink, marked, part, prose, write } from "./dom.js";
import { compact, dollars, duration, isLive, moment, tokens } from "./format.js";

/** @import { Point, Run } from "./format.js" */

/** @type {Record<string, {mark: string, meaning: string}>} */
const SIGNS = {
  good: { mark: "✓", meaning: "good" },
  bad: { mark: "✗", meaning: "problem" },
  warn: { mark: "!", meaning: "note" },
  plain: { mark: "·", meaning: "fact" },
};

/** @param {Run} run */
export function showReport(run) {
  const { next, sections } = run.report;
  const why = reason(run);
  draw(part("state"), [run.state, run.tone, why], () => [
    element("p", `banner ${run.tone}`, element("strong", "eyebrow", run.state), ...prose(why)),
  ]);
  // Whoever looks at a live run here is already doing what comes next.
  part("next").hidden = isLive(run);
  draw(part("advice"), next.advice, () => prose(`${next.advice}:`));
  write(part("command"), next.command);
  drawRows(part("facts"), facts(run), fact);
  const answers = sections.map((section) => ({ ...section, run: run.run }));
  drawRows(part("answers"), answers, answer);
}

/** @param {Run} run */
function reason({ state, wait, report }) {
  if (state !== "waiting" || !wait) return report.reason;
  return `until ${moment(wait.until, { timeZoneName: "short" })}: ${wait.why}`;
}

/** @param {Run} run */
function facts(run) {
  const { usage, max, budget } = run;
  const iteration = run.iterations.at(-1)?.iteration ?? 0;
  return [
    ...progressFact(run),
    { name: "Iteration", value: String(iteration), limit: max > 0 ? String(max) : "" },
    { name: "Commits", value: String(run.commits) },
    { name: "Time", value: duration(Math.floor(run.seconds)) },
    { name: "Tokens", value: tokens(usage) > 0 ? compact(tokens(usage)) : "–" },
    {
      name: "Cost",
      value: usage.cost === null ? "–" : dollars(usage.cost),
      limit: budget === null ? "" : dollars(budget),
    },
  ];
}

/** @param {Run} run */
function progressFact({ progress }) {
  if (progress === null) return [];
  const name = progress.of === "stories" ? "Stories done" : "Tasks done";
  const done = progress.items.filter((item) => item.done);
  return [{ name, value: String(done.length), limit: String(progress.items.length) }];
}

/** @param {{name: string, value: string, limit?: string}} fact */
function fact({ name, value, limit }) {
  const figure = element("dd", "", value, limit && element("small", "", ` of ${limit}`));
  return element("div", "", element("dt", "", name), figure);
}

/** @param {{title: string, points: Point[], run: number}} section */
function answer({ title, points, run }) {
  const rows = points.map((point) => pointRow(point, run));
  return element("div", "", element("h2", "", title), element("ul", "marks", ...rows));
}

/**
 * @param {Point} point
 * @param {number} run
 */
function pointRow({ tone, text, command, aside, items, more, output, iteration }, run) {
  const content = prose(text);
  if (command !== null) content.push(": ", element("code", "", command));
  if (aside !== null) content.push(element("small", "", ` (${aside})`));
  const entries = items.map((item) => element("li", "", item));
  if (more !== null) entries.push(element("li", "", more));
  return marked(
    { tone, ...SIGNS[tone] },
    ...content,
    entries.length > 0 && element("ul", "entries", ...entries),
    output.length > 0 && element("pre", "", output.join("\n")),
    iteration !== null && element("div", "", logLink("Whole log", "checks", run, iteration)),
  );
}
