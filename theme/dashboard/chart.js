// Time, tokens and cost, with one bar for each iteration.
import { compact, dollars, duration, element, tokens, wentWrong } from "./format.js";

/** @import { Iteration } from "./format.js" */
/** @typedef {{name: string, of: (step: Iteration) => number, show: (value: number) => string}} Measure */

/** More bars than this would be thinner than a pixel on a phone. */
const MOST_BARS = 100;

/** @type {Measure[]} */
const MEASURES = [
  { name: "Time", of: (step) => step.seconds, show: duration },
  { name: "Tokens", of: tokens, show: compact },
  { name: "Cost", of: (step) => step.cost ?? 0, show: dollars },
];

/** @param {Iteration[]} finished */
export function charts(finished) {
  const steps = finished.slice(-MOST_BARS);
  if (steps.length === 0) return [];
  return [
    element("h2", "", "Time, tokens and cost"),
    element("div", "charts", ...MEASURES.map((measure) => chart(measure, steps))),
    element("p", "muted", "One bar for each iteration. A striped bar had a failure."),
  ];
}

/**
 * @param {Measure} measure
 * @param {Iteration[]} steps
 */
function chart({ name, of, show }, steps) {
  const most = Math.max(...steps.map(of));
  const caption = element("figcaption", "", element("b", "", name), most > 0 ? `peak ${show(most)}` : "not reported");
  const bars = (most > 0 ? steps : []).map((step) => {
    const bar = element("span", wentWrong(step) ? "bar bad" : "bar");
    bar.style.height = `${(100 * of(step)) / most}%`;
    bar.title = `Iteration ${step.iteration}: ${show(of(step))}`;
    return bar;
  });
  const plot = element("div", "plot", ...bars);
  plot.role = "img";
  plot.ariaLabel = `${name}. ${bars.map((bar) => bar.title).join(". ")}`;
  const [first, last] = [steps[0].iteration, steps[steps.length - 1].iteration];
  const axis = element("div", "axis", first === last ? `iteration ${first}` : `iterations ${first} to ${last}`);
  return element("figure", "", caption, plot, axis);
}
