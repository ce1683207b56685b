// Times one README, at its own size and enlarged.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as measure from "./measure.js";

const KEPT_BLOCK = "<!-- HTML-ONLY: lead --><p>Kept.</p><!-- /HTML-ONLY -->";

/** @param {string} text @returns {Record<string, measure.Tool>} */
function toolsFor(text) {
  return {
    ours: {
      program: measure.ours,
      build: ["build"],
      serve: ["serve", "--port"],
      output: "index.html",
      source: "README.md",
      address: "",
      files: { "README.md": text },
    },
    mdBook: {
      ...measure.mdBook,
      source: "src/README.md",
      address: "",
      files: {
        "book.toml": measure.BOOK_TOML,
        "src/SUMMARY.md": "[Page](README.md)\n",
        "src/README.md": text,
      },
    },
    Hugo: {
      ...measure.hugo,
      source: "content/_index.md",
      address: "",
      files: {
        "hugo.toml": measure.HUGO_TOML,
        "layouts/index.html": measure.HUGO_LAYOUT,
        "content/_index.md": text,
      },
    },
  };
}

/**
 * Each copy's code gains a line, so that no block can be reused.
 * @param {string} text @param {number} times @returns {string}
 */
function enlarged(text, times) {
  const block = /^(`{3,})[^`\n]*\n[^]*?(?=^\1`*$)\1/gm;
  const copies = [text];
  for (let number = 1; number < times; number++) {
    const copy = text.replace(block, (code, fence) => {
      return `${code.slice(0, -fence.length)}copy${number}\n${fence}`;
    });
    copies.push(copy);
  }
  return copies.join("\n");
}

/** @param {string} text @param {number} times */
function compareBuilds(text, times) {
  const tools = toolsFor(text);
  const edited = measure.folderWith("edited", tools.ours.files);
  const page = join(edited, "index.html");
  rmSync(page, { force: true });
  measure.timed(measure.ours, ["build"], edited);
  const html = readFileSync(page, "utf8");
  if (times === 1) console.log(`page: ${(gzipSync(html).length / 1000).toFixed(1)} KB gzipped`);
  writeFileSync(page, html.replaceAll("</h2>", `</h2>\n${KEPT_BLOCK}`));

  /** @type {Record<string, number[]>} */
  const runs = { ours: [], mdBook: [], Hugo: [], rebuild: [], check: [] };
  /** @type {Record<string, number>} */
  const megabytes = {};
  // The tools take turns, so that a busy moment slows them all.
  for (let round = 0; round < Math.max(5, 31 / Math.sqrt(times)); round++) {
    for (const [name, tool] of Object.entries(tools)) {
      const cwd = measure.folderWith(name, tool.files);
      megabytes[name] ??= measure.peakMemory(tool, cwd);
      runs[name].push(measure.coldBuild(tool, cwd));
    }
    measure.folderWith("edited", { "README.md": `${text}\nEdit ${round}.\n` });
    runs.rebuild.push(measure.timed(measure.ours, ["build"], edited));
    runs.check.push(measure.timed(measure.ours, ["check"], edited));
  }
  const cold = measure.median(runs.ours);
  const peers = { mdBook: measure.median(runs.mdBook), Hugo: measure.median(runs.Hugo) };
  measure.report(`${times}x cold build, ms`, { ours: cold, ...peers });
  measure.report(`${times}x rebuild, ms`, { ours: measure.median(runs.rebuild), cold });
  measure.report(`${times}x check, ms`, { ours: measure.median(runs.check), ...peers });
  measure.report(`${times}x peak memory, MB`, megabytes);
}

/** @param {string} readme @param {number[]} sizes */
export async function comparePages(readme, sizes) {
  const text = readFileSync(readme, "utf8");
  for (const times of sizes) {
    compareBuilds(enlarged(text, times), times);
  }
  await measure.compareSaves("save until served, ms", toolsFor(text));
}
