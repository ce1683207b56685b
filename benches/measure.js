// What the page's and the site's benchmarks share: scratch folders, timing, and the report.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {object} Tool
 * @property {string} program
 * @property {string[]} build
 * @property {string[]} serve The port follows these.
 * @property {string} output
 * @property {string} source The file that a save changes.
 * @property {string} address Where its page is served.
 * @property {Record<string, string>} files
 */

export const repository = join(import.meta.dirname, "..");
const target = process.env.CARGO_TARGET_DIR ?? join(repository, "target");
export const ours = join(target, "release/ralph-book");

const scratch = mkdtempSync(join(tmpdir(), "ralph-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @param {string} name @param {Record<string, string>} files @returns {string} */
export function folderWith(name, files) {
  for (const [path, contents] of Object.entries(files)) {
    const file = join(scratch, name, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, contents);
  }
  return join(scratch, name);
}

/** @param {string} program @param {string[]} args @param {string} cwd @returns {number} In ms. */
export function timed(program, args, cwd) {
  const start = performance.now();
  execFileSync(program, args, { cwd, stdio: "ignore" });
  return performance.now() - start;
}

/** @param {Tool} tool @param {string} cwd @returns {number} In ms. */
export function coldBuild(tool, cwd) {
  rmSync(join(cwd, tool.output), { recursive: true, force: true });
  return timed(tool.program, tool.build, cwd);
}

/** @param {Tool} tool @param {string} cwd @returns {number} That of a cold build, in MB. */
export function peakMemory(tool, cwd) {
  const build = ["-f", "%M", "-o", "peak", tool.program, ...tool.build];
  coldBuild({ ...tool, program: "time", build }, cwd);
  return (Number(readFileSync(join(cwd, "peak"), "utf8")) * 1024) / 1e6;
}

/** @param {number[]} values @returns {number} */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {string} work @param {Record<string, number>} figures Ours, and those to hold it to. */
export function report(work, figures) {
  const { ours: own, ...others } = figures;
  const ratio = own / Math.min(...Object.values(others));
  const listed = Object.entries(figures).map(
    ([name, value]) => `${name} ${value.toFixed(value < 100 ? 1 : 0)}`,
  );
  console.log(`${work.padEnd(34)} ratio ${ratio.toFixed(2)}   ${listed.join(", ")}`);
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @param {string} url @param {string} word */
async function untilServed(url, word) {
  const deadline = performance.now() + 120_000;
  while (performance.now() < deadline) {
    const reply = await fetch(url).catch(() => undefined);
    const text = await reply?.text().catch(() => "");
    if (text?.includes(word)) return;
    await sleep(3);
  }
  throw new Error(`${url} did not serve the new text`);
}

/** @param {Tool} tool @returns {Promise<number>} The median of 11 saves, in ms. */
async function saveUntilServed(tool) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/${tool.address}`;
  const cwd = folderWith(`served-${port}`, tool.files);
  /** @param {string} word */
  const save = (word) => {
    writeFileSync(join(cwd, tool.source), `${tool.files[tool.source]}\n${word}\n`);
  };
  save("Saved0here");
  const server = spawn(tool.program, [...tool.serve, String(port)], { cwd, stdio: "ignore" });
  const times = [];
  try {
    await untilServed(url, "Saved0here");
    for (let round = 1; round <= 11; round++) {
      // Uneven pauses, since the peers look for changes on a timer.
      await sleep(600 + round * 91);
      const start = performance.now();
      save(`Saved${round}here`);
      await untilServed(url, `Saved${round}here`);
      times.push(performance.now() - start);
    }
  } finally {
    server.kill();
    await once(server, "exit");
  }
  return median(times);
}

/** @param {string} work @param {Record<string, Tool>} tools */
export async function compareSaves(work, tools) {
  /** @type {Record<string, number>} */
  const times = {};
  for (const [name, tool] of Object.entries(tools)) {
    times[name] = await saveUntilServed(tool);
  }
  report(work, times);
}

export const mdBook = {
  program: "mdbook",
  build: ["build"],
  serve: ["serve", "--hostname", "127.0.0.1", "--port"],
  output: "book",
};

export const hugo = {
  program: "hugo",
  build: ["--quiet"],
  serve: ["server", "--bind", "127.0.0.1", "--port"],
  output: "public",
};

export const BOOK_TOML = '[book]\ntitle = "Bench"\n';

export const HUGO_TOML = `disableKinds = ["taxonomy", "term", "rss", "sitemap"]
[markup.goldmark.renderer]
unsafe = true
`;

export const HUGO_LAYOUT = "<!doctype html><body>{{ .TableOfContents }}{{ .Content }}</body>\n";
