// Times ralph-book beside mdBook and Hugo. docs/limits.md has the method.
// Needs mdbook, hugo and GNU time on PATH.
import { execFileSync } from "node:child_process";
import { repository } from "./measure.js";
import { comparePages } from "./page.js";
import { compareSites } from "./site.js";

const USAGE = `usage: node benches/peers.js README.md           one page, then sites
       node benches/peers.js README.md SIZE...   one page, repeated so many times
       node benches/peers.js --sites             only sites`;

const [readme, ...sizes] = process.argv.slice(2);
if (!readme) throw new Error(USAGE);
const build = ["build", "--quiet", "--release", "--locked"];
execFileSync("cargo", build, { cwd: repository, stdio: "inherit" });

if (readme !== "--sites") {
  await comparePages(readme, sizes.length ? sizes.map(Number) : [1, 10, 100]);
}
if (!sizes.length) await compareSites();
