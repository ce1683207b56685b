// Time, tokens and cost over the whole run.
import { draw, element, part, write } from "./dom.js";
import { compact, dollars, duration, tokens, wentWrong } from "./format.js";
import { jumpToIteration } from "./iterations.js";

/** @import { Iteration, Run } from "./format.js" */

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {(step: Iteration) => number} of
 * @property {(value: number) => string} show
 */

/** More bars than this would be too thin to point at, so iterations then share one. */
const MOST_BARS = 50;

/** @type {Measure[]} */
const MEASURES = [
  { name: "Time", of: (step) => step.seconds, show: duration },
  { name: "Tokens", of: tokens, show: compact },
  { name: "Cost", of: (step) => step.cost ?? 0, show: dollars },
];

/** @param {Run} run */
export function showCharts(run) {
  const steps = run.busy ? run.iterations.slice(0, -1) : run.iterations;
  part("charts").hidden = steps.length === 0;
  if (steps.length === 0) return;
  const size = Math.ceil(steps.length / MOST_BARS);
  const groups = inGroups(steps, size);
  const key = [run.run, run.started, steps.length, steps.at(-1)];
  draw(part("figures"), key, () => MEASURES.map((measure) => chart(measure, groups)));
  const scale = size === 1 ? "one iteration" : `the highest of ${size} iterations`;
  write(part("legend"), `Each bar shows ${scale}, and leads there. A striped bar had a failure.`);
}

/**
 * @param {Iteration[]} steps
 * @param {number} size
 */
function inGroups(steps, size) {
  const groups = [];
  for (let start = 0; start < steps.length; start += size) {
    groups.push(steps.slice(start, start + size));
  }
  return groups;
}

/**
 * @param {Measure} measure
 * @param {Iteration[][]} groups
 */
function chart(measure, groups) {
  const highest = groups.map((group) => highestOf(measure, group));
  const peak = measure.of(highestOf(measure, highest));
  const summary = peak > 0 ? `peak ${measure.show(peak)}` : "not reported";
  const bars = peak > 0 ? groups.map((group) => bar(measure, group, peak)) : [];
  const plot = element("div", "plot", ...bars);
  plot.role = "img";
  plot.ariaLabel = [measure.name, ...bars.map((one) => one.title)].join(". ");

  const first = groups[0][0].iteration;
  const last = groups.at(-1)?.at(-1)?.iteration;
  const range = first === last ? `iteration ${first}` : `iterations ${first} to ${last}`;
  const caption = element("figcaption", "", element("b", "", measure.name), summary);
  return element("figure", "", caption, plot, element("div", "axis", range));
}

/**
 * @param {Measure} measure
 * @param {Iteration[]} steps
 */
function highestOf(measure, steps) {
  let highest = steps[0];
  for (const step of steps) {
    if (measure.of(step) > measure.of(highest)) highest = step;
  }
  return highest;
}

/**
 * @param {Measure} measure
 * @param {Iteration[]} group
 * @param {number} peak
 */
function bar(measure, group, peak) {
  const highest = highestOf(measure, group);
  const failure = group.find(wentWrong);
  const made = element("span", failure ? "bar bad" : "bar");
  made.style.height = `${(100 * measure.of(highest)) / peak}%`;
  made.title = `Iteration ${highest.iteration}: ${measure.show(measure.of(highest))}`;
  made.addEventListener("click", () => jumpToIteration((failure ?? highest).iteration));
  return made;
}
