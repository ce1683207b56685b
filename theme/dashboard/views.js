// Each part of the page, as a function from data to elements.
import { compact, dollars, duration, element, isLive, moment, tokens, tone, wentWrong } from "./format.js";

/** @import { Brief, Check, Iteration, Progress, Run } from "./format.js" */

/**
 * @param {Brief[]} runs
 * @param {number | undefined} shown
 */
export function runList(runs, shown) {
  return runs.map((run, index) => {
    const state = element("span", `state ${tone(run)}`, run.state);
    const link = element("a", "", `Run ${run.run} `, state, element("small", "", `${run.mode} · ${moment(run.started)}`));
    // The newest entry keeps following whichever run is the latest.
    link.href = index === 0 ? "#" : `#${run.run}`;
    if (run.run === shown) link.ariaCurrent = "page";
    return element("li", "", link);
  });
}

/** @param {Run} run */
export function subject({ mode, agent, model, branch, started }) {
  return `${mode} with ${agent}${model ? ` (${model})` : ""}${branch ? ` on ${branch}` : ""} · ${moment(started)}`;
}

/** @param {Run} run */
export function state(run) {
  const last = run.iterations.at(-1);
  const doing = last ? (last.story ?? `iteration ${last.iteration}`) : "getting ready";
  return [element("p", `banner ${tone(run)}`, element("strong", "eyebrow", run.state), run.reason || doing)];
}

/** @param {Run} run */
export function facts(run) {
  const commits = run.iterations.reduce((sum, step) => sum + step.commits.length, 0);
  return [
    ["Iteration", String(run.iterations.at(-1)?.iteration ?? 0), run.max > 0 && ` of ${run.max}`],
    ["Commits", String(commits)],
    ["Time", duration(Math.floor(run.seconds))],
    ["Tokens", tokens(run) > 0 ? compact(tokens(run)) : "–"],
    ["Cost", run.cost === null ? "–" : dollars(run.cost), run.budget !== null && ` of ${dollars(run.budget)}`],
  ].map(([name, value, limit]) =>
    element("div", "", element("dt", "", name), element("dd", "", value, limit && element("small", "", limit))),
  );
}

/**
 * @param {Progress | null} list
 * @param {string | null} current the story that is being worked on
 */
export function progress(list, current) {
  if (!list) return [];
  const done = list.items.filter((item) => item.done).length;
  const count = `${done} of ${list.items.length} done`;
  const bar = Object.assign(element("progress", ""), { max: list.items.length, value: done, ariaLabel: count });
  const rows = list.items.map(({ title, done: isDone }) => {
    if (isDone) return marked("good", "✓", "done", title);
    return title === current ? marked("live", "▸", "in progress", title) : marked("", "○", "open", title);
  });
  const items = Object.assign(element("ul", "marks items", ...rows), { tabIndex: 0 });
  return [element("h2", "", list.of === "stories" ? "Stories " : "Plan ", element("small", "", count)), bar, items];
}

/**
 * @param {string} className
 * @param {string} mark
 * @param {string} meaning
 * @param {...(Node | string | false)} content
 */
function marked(className, mark, meaning, ...content) {
  const icon = Object.assign(element("span", "mark", mark), { role: "img", ariaLabel: meaning });
  return element("li", className, icon, element("div", "", ...content));
}

/** @param {Check} check */
function checkRow({ command, passed, seconds, output }) {
  const content = [element("code", "", command), element("small", "", ` ${duration(seconds)}`)];
  if (passed) return marked("good", "✓", "passed", ...content);
  return marked("bad", "✗", "failed", ...content, output.length > 0 && element("pre", "", output.join("\n")));
}

/**
 * Newest first.
 * @param {Run} run
 * @param {(iteration: number) => void} showOutput
 */
export function iterations(run, showOutput) {
  const cards = run.iterations.map((step, index) => {
    const isOpen = run.busy_since !== null && index === run.iterations.length - 1;
    const button = element("button", "", "Output");
    button.ariaLabel = `Output of iteration ${step.iteration}`;
    button.addEventListener("click", () => showOutput(step.iteration));
    const title = element("h3", "", `Iteration ${step.iteration}`, step.story && element("span", "", ` ${step.story}`));
    const summary = isOpen ? (isLive(run) ? "in progress" : "never finished") : measures(step);
    const header = element("header", "", element("div", "", title, element("small", "", summary)), button);
    return element("article", "", header, element("ul", "marks", ...results(step)));
  });
  if (run.baseline.length > 0) {
    const header = element("header", "", element("h3", "", "Before the first iteration"));
    cards.unshift(element("article", "", header, element("ul", "marks", ...run.baseline.map(checkRow))));
  }
  return cards.length > 0 ? cards.toReversed() : [element("p", "muted", "None yet.")];
}

/** @param {Iteration} step */
function measures(step) {
  const parts = [
    duration(step.seconds),
    tokens(step) > 0 && `${compact(tokens(step))} tokens`,
    step.cost !== null && dollars(step.cost),
    !step.changed && "nothing changed",
    step.claimed && (wentWrong(step) ? "claim refused" : "claimed done"),
    step.pushed && `pushed to ${step.pushed}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Iteration} step */
function results({ failure, commits, checks, objections }) {
  const problems = failure ? [`the agent did not finish: ${failure}`, ...objections] : objections;
  return [
    ...commits.map(({ hash, subject: text }) => marked("", "+", "commit", element("code", "", hash), ` ${text}`)),
    ...checks.map(checkRow),
    ...problems.map((problem) => marked("bad", "✗", "problem", problem)),
  ];
}

/** @param {string[]} all */
export function notes(all) {
  const rows = all.map((note) => marked("warn", "!", "note", note));
  return rows.length > 0 ? [element("h2", "", "Notes"), element("ul", "marks", ...rows)] : [];
}
