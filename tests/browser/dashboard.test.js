// Watches a live `ralph run` in Chromium. Set SCREENSHOTS to a folder to keep pictures of it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { axeFindings, binaries, launch } from "./chromium.js";

const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold</b>`;
const STORIES = ["Store tasks in a file", "List the open tasks", `Show ${MARKUP} as text`];

// Each iteration speaks, and then waits for the test to let it finish. The second breaks the check.
const AGENT = String.raw`#!/usr/bin/env bash
n=$(git rev-list --count HEAD)
block() { echo "{\"type\":\"$1\",\"message\":{\"content\":[$2]}}"; }
block assistant "{\"type\":\"text\",\"text\":\"Starting on step $n. I will search first.\"}"
block assistant '{"type":"tool_use","name":"Bash","input":{"command":"cat notes.html"}}'
block user "{\"type\":\"tool_result\",\"content\":$(cat ../markup)}"
until [ -f "../go$n" ]; do sleep 0.05; done
if [ "$n" = 2 ]; then echo 'lists_open_tasks: expected 2, got 3' >broken; else
  rm -f broken; echo "$n" >>code.txt
  prd=$(cat prd.json); echo "${"$"}{prd/false/true}" >prd.json
fi
git add -A && git commit -qm "Work on step $n"
block assistant "{\"type\":\"text\",\"text\":\"Step $n is committed.\"}"
usage="{\"input_tokens\":$((n * 31000))}"
echo "{\"type\":\"result\",\"total_cost_usd\":0.$((n + 2)),\"usage\":$usage}"
`;

const scratch = mkdtempSync(join(tmpdir(), "ralph-dashboard-"));
const [root, bin] = [join(scratch, "todo-app"), join(scratch, "bin")];
const options = { cwd: root, env: { HOME: scratch, PATH: bin, GIT_CONFIG_NOSYSTEM: "1" } };
const started = [];
const errors = [];
let browser, page, server, url, loop;

function ralph(...words) {
  const child = spawn(join(binaries, "ralph"), words, options);
  child.stdout.resume();
  started.push(child);
  return Object.assign(child, { exited: once(child, "exit") });
}

const release = (step) => writeFileSync(join(scratch, `go${step}`), "");
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

before(async () => {
  for (const folder of [root, bin]) mkdirSync(folder);
  for (const tool of ["bash", "cat", "git", "ps", "rm", "sleep"]) {
    const places = process.env.PATH.split(delimiter).map((folder) => join(folder, tool));
    const real = places.find(existsSync);
    if (real) symlinkSync(real, join(bin, tool));
  }
  writeFileSync(join(bin, "claude"), AGENT, { mode: 0o755 });
  writeFileSync(join(scratch, "markup"), JSON.stringify(MARKUP));
  writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  const userStories = STORIES.map((title, index) => ({
    id: `US-00${index + 1}`,
    title,
    passes: false,
  }));
  writeFileSync(join(root, "prd.json"), JSON.stringify({ branchName: "ralph/tasks", userStories }));
  writeFileSync(join(root, "prompt.md"), "Work.");
  writeFileSync(join(root, "AGENTS.md"), "## Validation\n- `! cat broken`\n");
  execFileSync("bash", ["-c", "git init -qb main && git add -A && git commit -qm Start"], options);

  server = ralph("dashboard", "--port", "0");
  url = /http:\S+/.exec(String(await once(server.stdout, "data")))[0];
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
});

after(async () => {
  await browser?.close();
  for (const child of started) child.kill();
  await Promise.all(started.map((child) => child.exited));
  rmSync(scratch, { recursive: true, force: true });
});

test("an open page picks up a run that starts later, and shows its output as text", async () => {
  await shows("h1", "No runs yet");
  loop = ralph("run", "--budget", "5");
  await shows("#state", "US-001 Store tasks");
  await shows("#output .tool", "Bash cat notes.html");
  await shows("#output .result", MARKUP);
  await shows("#progress", MARKUP);
  assert.equal(await page.locator("main img, #output b, #progress b").count(), 0);
  assert.equal(await page.title(), "running · todo-app · Ralph");
});

test("progress, checks, commits and the charts follow the run", async () => {
  release(1);
  release(2);
  await shows("#output", "Starting on step 3");
  await shows("#progress", "1 of 3 done");
  await shows("article:nth-child(2)", /Iteration 2.*Work on step 2.*expected 2, got 3/);
  await shows("#facts", "$0.70 of $5.00");
  const bars = page.locator("figure", { hasText: "Cost" }).locator(".bar");
  const drawn = await bars.evaluateAll((all) =>
    all.map((bar) => [bar.title, bar.style.height, bar.className]),
  );
  assert.deepEqual(drawn, [
    ["Iteration 1: $0.30", "75%", "bar"],
    ["Iteration 2: $0.40", "100%", "bar bad"],
  ]);
  await shows("#output .result", MARKUP);
  assert.equal(await page.locator("#output div").count(), 3);
});

test("it is accessible and fits, light and dark, on a phone and a desktop", async () => {
  for (const colorScheme of ["light", "dark"]) {
    for (const width of [375, 1280]) {
      // The page's policy allows no script but its own, and axe is one.
      const viewport = { width, height: 900 };
      const view = await browser.newPage({ colorScheme, viewport, bypassCSP: true });
      await view.goto(url);
      await view.locator("#output .result").waitFor();
      const folder = process.env.SCREENSHOTS;
      const name = `dashboard-${colorScheme}-${width}.png`;
      if (folder) await view.screenshot({ path: join(folder, name), fullPage: true });
      assert.equal(await view.evaluate(() => document.documentElement.scrollWidth), width);
      assert.deepEqual(await axeFindings(view), []);
      await view.close();
    }
  }
});

test("an earlier iteration's output can be read while the run goes on", async () => {
  await page.getByRole("button", { name: "Output of iteration 1" }).click();
  await shows("#output", "Step 1 is committed");
  release(3);
  release(4);
  await shows("#state", "verified");
  assert.match(await page.locator("#output").innerText(), /^Starting on step 1/);
  await page.getByRole("button", { name: "Show the latest" }).click();
  await shows("#output", "Step 4 is committed");
  await shows("#answers", /On the agent's word.*US-001/);
  await shows("#command", "git log -p");
  assert.deepEqual(await loop.exited, [0, null]);
});

test("a killed run shows as interrupted, and past runs stay open to view", async () => {
  writeFileSync(join(root, "more.md"), "More.");
  const second = ralph("run", "--prompt", "more.md");
  await shows("#output", "Starting on step 5");
  second.kill("SIGKILL");
  await shows("#state", "interrupted");
  await shows("#iterations", "never finished");
  await shows("#command", "ralph run --prompt more.md");
  await page.getByRole("link", { name: /Run 1/ }).click();
  await shows("#progress", "3 of 3 done");
  await page.goto(`${url}#9`);
  await shows("h1", "There is no run 9");
});

test("the server only reads, and the page says when it has gone", async () => {
  assert.equal((await fetch(`${url}api/run`, { method: "POST" })).status, 405);
  assert.equal((await fetch(`${url}prd.json`)).status, 404);
  server.kill();
  await shows("#trouble", "does not answer");
  assert.deepEqual(errors, []);
});
