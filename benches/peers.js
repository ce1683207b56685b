// Times ralph-book beside mdBook and Hugo on one README. docs/limits.md has the method.
// Usage: node benches/peers.js README.md [SIZE...]    Needs mdbook, hugo and GNU time on PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** @typedef {{ program: string, source: string, output: string, build: string[], serve: string[], files: Record<string, string> }} Tool */

const [readme, ...sizes] = process.argv.slice(2);
if (!readme) throw new Error("usage: node benches/peers.js README.md [SIZE...]");
const repository = join(import.meta.dirname, "..");
execFileSync("cargo", ["build", "--quiet", "--release", "--locked"], { cwd: repository, stdio: "inherit" });
const scratch = mkdtempSync(join(tmpdir(), "ralph-bench-"));

/** @type {Record<string, Tool>} */
const tools = {
  ours: {
    program: join(process.env.CARGO_TARGET_DIR ?? join(repository, "target"), "release/ralph-book"),
    source: "README.md",
    output: "index.html",
    build: ["build"],
    serve: ["serve", "--port"],
    files: {},
  },
  mdBook: {
    program: "mdbook",
    source: "src/README.md",
    output: "book",
    build: ["build"],
    serve: ["serve", "--hostname", "127.0.0.1", "--port"],
    files: { "book.toml": '[book]\ntitle = "Bench"\n', "src/SUMMARY.md": "[Page](README.md)\n" },
  },
  Hugo: {
    program: "hugo",
    source: "content/_index.md",
    output: "public",
    build: ["--quiet"],
    serve: ["server", "--bind", "127.0.0.1", "--port"],
    files: {
      "hugo.toml": 'disableKinds = ["taxonomy", "term", "rss", "sitemap"]\n[markup.goldmark.renderer]\nunsafe = true\n',
      "layouts/index.html": "<!doctype html><body>{{ .TableOfContents }}{{ .Content }}</body>\n",
    },
  },
};

/** @param {number} times @returns {string} Each copy's code gains a line, so that no block can be reused. */
function enlarged(times) {
  const text = readFileSync(readme, "utf8");
  const block = /^(`{3,})[^`\n]*\n[^]*?(?=^\1`*$)\1/gm;
  const copy = (/** @type {number} */ number) => text.replace(block, (code, fence) => `${code.slice(0, -fence.length)}copy${number}\n${fence}`);
  return Array.from({ length: times }, (_, number) => (number ? copy(number) : text)).join("\n");
}

/** @param {string} name @param {string} text @param {Tool} tool @returns {string} */
function folderWith(name, text, tool) {
  for (const [path, contents] of Object.entries({ ...tool.files, [tool.source]: text })) {
    mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    writeFileSync(join(scratch, name, path), contents);
  }
  return join(scratch, name);
}

/** @param {string} program @param {string[]} args @param {string} cwd @returns {number} Milliseconds. */
function timed(program, args, cwd) {
  const start = performance.now();
  execFileSync(program, args, { cwd, stdio: "ignore" });
  return performance.now() - start;
}

/** @param {number[]} values @returns {number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {string} work @param {number} ours @param {Record<string, number>} others */
function report(work, ours, others) {
  const figures = Object.entries({ ours, ...others }).map(([name, value]) => `${name} ${value.toFixed(value < 100 ? 1 : 0)}`);
  console.log(`${work.padEnd(26)} ratio ${(ours / Math.min(...Object.values(others))).toFixed(2)}   ${figures.join(", ")}`);
}

/** @param {number} times */
function compareBuilds(times) {
  const [text, { program }] = [enlarged(times), tools.ours];
  const edited = folderWith("edited", text, tools.ours);
  const page = join(edited, "index.html");
  rmSync(page, { force: true });
  timed(program, ["build"], edited);
  if (times === 1) console.log(`page: ${(gzipSync(readFileSync(page)).length / 1000).toFixed(1)} KB gzipped`);
  writeFileSync(page, readFileSync(page, "utf8").replaceAll("</h2>", "</h2>\n<!-- HTML-ONLY: lead --><p>Kept.</p><!-- /HTML-ONLY -->"));

  /** @type {Record<string, number[]>} */
  const runs = { ours: [], mdBook: [], Hugo: [], rebuild: [], check: [] };
  /** @type {Record<string, number>} */
  const megabytes = {};
  // The tools take turns, so that a busy moment slows them all.
  for (let round = 0; round < Math.max(5, 31 / Math.sqrt(times)); round++) {
    for (const [name, tool] of Object.entries(tools)) {
      const cwd = folderWith(name, text, tool);
      if (round === 0) {
        timed("time", ["-f", "%M", "-o", "peak", tool.program, ...tool.build], cwd);
        megabytes[name] = (Number(readFileSync(join(cwd, "peak"), "utf8")) * 1024) / 1e6;
      }
      rmSync(join(cwd, tool.output), { recursive: true, force: true });
      runs[name].push(timed(tool.program, tool.build, cwd));
    }
    folderWith("edited", `${text}\nEdit ${round}.\n`, tools.ours);
    runs.rebuild.push(timed(program, ["build"], edited));
    runs.check.push(timed(program, ["check"], edited));
  }
  const peers = { mdBook: median(runs.mdBook), Hugo: median(runs.Hugo) };
  report(`${times}x cold build, ms`, median(runs.ours), peers);
  report(`${times}x rebuild, ms`, median(runs.rebuild), { cold: median(runs.ours) });
  report(`${times}x check, ms`, median(runs.check), peers);
  report(`${times}x peak memory, MB`, megabytes.ours, { mdBook: megabytes.mdBook, Hugo: megabytes.Hugo });
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @param {Tool} tool @returns {Promise<number>} */
async function saveUntilServed(tool) {
  const [text, port] = [enlarged(1), await freePort()];
  const cwd = folderWith(`served-${port}`, `${text}\nSaved0here\n`, tool);
  const server = spawn(tool.program, [...tool.serve, String(port)], { cwd, stdio: "ignore" });
  const times = [];
  try {
    for (let round = 0; round < 12; round++) {
      const start = performance.now();
      if (round) writeFileSync(join(cwd, tool.source), `${text}\nSaved${round}here\n`);
      const page = () => fetch(`http://127.0.0.1:${port}/`).then((reply) => reply.text()).catch(() => "");
      while (!(await page()).includes(`Saved${round}here`)) {
        if (performance.now() - start > 30_000) throw new Error(`${tool.program} did not serve the new text`);
        await sleep(3);
      }
      times.push(performance.now() - start);
      // Uneven pauses, since the peers look for changes on a timer.
      await sleep(600 + round * 91);
    }
  } finally {
    server.kill();
    await once(server, "exit");
  }
  return median(times.slice(1));
}

try {
  (sizes.length ? sizes.map(Number) : [1, 10, 100]).forEach(compareBuilds);
  const ours = await saveUntilServed(tools.ours);
  report("save until served, ms", ours, { mdBook: await saveUntilServed(tools.mdBook), Hugo: await saveUntilServed(tools.Hugo) });
} finally {
  rmSync(scratch, { recursive: true });
}
