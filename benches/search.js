// Measures a site's search beside Pagefind's, in Chromium. docs/limits.md has the method.
// Needs `npm ci` in tests/, and chromium and pagefind on PATH.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { delimiter, extname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { pageText, pathOf } from "./made-up-pages.js";
import { folderWith, median, ours, repository } from "./measure.js";
import { queriesFor } from "./search-queries.js";

const USAGE = `usage: node benches/search.js SITE...    built sites: ranking, bytes and time
       node benches/search.js PAGES...   so many made-up pages: bytes and time`;

/** Each is run in the page, and gives the addresses of the first five results, with their text. */
const ENGINES = {
  ours: `async (query) => {
    await (window.ready ??= rbSiteSearch.refresh());
    const results = await (await rbSiteSearch.search(query)).next();
    return results.map((result) => result.url);
  }`,
  pagefind: `async (query) => {
    const { results } = await (await import("/pagefind/pagefind.js")).search(query);
    const pages = await Promise.all(results.slice(0, 5).map((result) => result.data()));
    return pages.map((page) => page.url.slice(1).replace(/(^|\\/)$/, "$1index.html"));
  }`,
};
const QUERIES = ["queue", "how do I review a commit?", "cache limit", "promtp", "page 512"];
/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".html": "text/html", ".css": "text/css" };

if (process.argv.length < 3) throw new Error(USAGE);
const { chromium } = createRequire(join(repository, "tests/package.json"))("playwright-core");
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: onPath.find(existsSync) });
const pagefindFolder = folderWith("pagefind", {});

let site = "";
/** @type {Buffer[]} What was served since a page was last opened. */
let served = [];
const server = createServer((request, response) => {
  const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
  const file = join(path.startsWith("/pagefind/") ? join(pagefindFolder, "..") : site, path);
  if (!existsSync(file)) return void response.writeHead(404).end();
  const body = readFileSync(file);
  served.push(body);
  response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/** @param {string} folder */
function serve(folder) {
  site = folder;
  const flags = ["--site", site, "--output-path", pagefindFolder, "--root-selector", "main"];
  execFileSync("pagefind", [...flags, "--silent"], { stdio: "inherit" });
}

/** The front page, with nothing in the browser's cache. */
async function openPage() {
  const page = await browser.newPage();
  await page.route(/^https:/, (/** @type {{ abort(): void }} */ route) => route.abort());
  await page.goto(`http://127.0.0.1:${port}/index.html`);
  served = [];
  return page;
}

function pagesOfSite() {
  const rbSite = { index: /** @type {{ pages: string[][] }[]} */ ([]) };
  for (const name of readdirSync(join(site, "_book"))) {
    if (!/^search-\d+\.js$/.test(name)) continue;
    new Function("rbSite", readFileSync(join(site, "_book", name), "utf8"))(rbSite);
  }
  const pages = rbSite.index.flatMap((part) => part.pages);
  return pages.map(([address, title]) => ({ address, title }));
}

async function compareRanking() {
  const queries = queriesFor(pagesOfSite());
  for (const [name, engine] of Object.entries(ENGINES)) {
    const page = await openPage();
    const texts = JSON.stringify(queries.map(({ text }) => text));
    const firsts = await page.evaluate(`(async () => {
      const firsts = [];
      for (const text of ${texts}) firsts.push((await (${engine})(text))[0]);
      return firsts;
    })()`);
    const missed = queries.filter(({ addresses }, at) => !addresses.includes(firsts[at]));
    const kinds = [...new Set(queries.map(({ kind }) => kind))].map((kind) => {
      const count = (/** @type {typeof queries} */ some) => {
        return some.filter((query) => query.kind === kind).length;
      };
      return `${kind} ${count(queries) - count(missed)}/${count(queries)}`;
    });
    const right = queries.length - missed.length;
    console.log(`  ${name}: first for ${right} of ${queries.length} (${kinds.join(", ")})`);
    if (name === "ours") console.log(`    missed: ${missed.map(({ text }) => text).join("; ")}`);
    await page.close();
  }
}

/** @param {string[]} queries */
async function compareCost(queries) {
  for (const [name, engine] of Object.entries(ENGINES)) {
    const [sizes, times] = /** @type {number[][]} */ ([[], []]);
    for (const query of queries) {
      const page = await openPage();
      const call = `(${engine})(${JSON.stringify(query)})`;
      await page.evaluate(call);
      sizes.push(served.reduce((sum, body) => sum + gzipSync(body).length, 0) / 1000);
      const timed = `(async (start) => {
        await ${call};
        return performance.now() - start;
      })(performance.now())`;
      const runs = [];
      for (let run = 0; run < 5; run++) runs.push(await page.evaluate(timed));
      times.push(median(runs));
      await page.close();
    }
    const [size, time] = [sizes, times].map((values) => {
      return `median ${median(values).toFixed(0)}, most ${Math.max(...values).toFixed(0)}`;
    });
    console.log(`  ${name}: first search in KB: ${size}; once loaded, in ms: ${time}`);
  }
}

/** @param {number} total @returns {string} The site's folder. */
function buildMadeUp(total) {
  /** @type {Record<string, string>} */
  const files = { "README.md": "# Bench\n" };
  for (let number = 0; number < total; number++) {
    files[`docs/${pathOf(number)}`] = pageText(number, total);
  }
  const cwd = folderWith(`pages-${total}`, files);
  const program = process.env.RALPH_BOOK ?? ours;
  execFileSync(program, ["build", "--out", "site", "--pages", "docs"], { cwd, stdio: "ignore" });
  return join(cwd, "site");
}

for (const argument of process.argv.slice(2)) {
  console.log(argument);
  if (/^\d+$/.test(argument)) {
    serve(buildMadeUp(Number(argument)));
    await compareCost(QUERIES);
  } else {
    serve(resolve(argument));
    await compareRanking();
    const queries = queriesFor(pagesOfSite()).map(({ text }) => text);
    await compareCost(queries.filter((_, at) => at % Math.ceil(queries.length / 5) === 0));
  }
}
await browser.close();
server.close();
