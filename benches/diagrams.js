// Times a page of 100 diagrams. docs/diagrams.md has the method.
// Usage: node benches/diagrams.js FILE.md    Its Mermaid fences are repeated until there are 100.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const DIAGRAMS = 100;
const RUNS = 11;

const [file] = process.argv.slice(2);
if (!file) throw new Error("usage: node benches/diagrams.js FILE.md");
const repository = join(import.meta.dirname, "..");
const options = { cwd: repository, stdio: /** @type {const} */ ("inherit") };
execFileSync("cargo", ["build", "--quiet", "--release", "--locked"], options);
const target = process.env.CARGO_TARGET_DIR ?? join(repository, "target");
const folder = mkdtempSync(join(tmpdir(), "ralph-bench-"));
const page = join(folder, "index.html");

/** @param {string} readme @returns {{ milliseconds: number, said: string }} */
function build(readme) {
  writeFileSync(join(folder, "README.md"), readme);
  const program = join(target, "release/ralph-book");
  const start = performance.now();
  const { status, stderr } = spawnSync(program, ["build"], { cwd: folder, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { milliseconds: performance.now() - start, said: stderr };
}

/** @param {string} source @returns {string} */
function fenced(source) {
  return `\`\`\`mermaid\n${source}\n\`\`\`\n`;
}

/** @param {() => number} measure @returns {string} */
function median(measure) {
  const times = Array.from({ length: RUNS }, measure);
  times.sort((a, b) => a - b);
  return `${times[(RUNS - 1) / 2].toFixed(0)} ms`;
}

const fences = readFileSync(file, "utf8").matchAll(/^```mermaid\n([^]*?)\n```/gm);
const sources = Array.from(fences, (fence) => fence[1]);
const valid = sources.filter((source) => !build(fenced(source)).said.includes("[diagram]"));
if (valid.length === 0) throw new Error(`${file} has no diagram that can be drawn`);

let readme = "# Diagrams\n\n";
for (let number = 0; number < DIAGRAMS; number++) {
  // The comment makes each copy a diagram of its own, which has to be drawn.
  readme += `## ${number}\n\n${fenced(`${valid[number % valid.length]}\n%% ${number}`)}\n`;
}

const cold = median(() => {
  rmSync(page);
  return build(readme).milliseconds;
});
console.log(`${valid.length} of ${sources.length} diagrams can be drawn`);
console.log(`Cold build of ${DIAGRAMS}: ${cold}`);
console.log(`Page: ${(gzipSync(readFileSync(page)).length / 1000).toFixed(0)} KB gzipped`);
rmSync(folder, { recursive: true });
