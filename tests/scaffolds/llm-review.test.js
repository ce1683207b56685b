// The llm-review extra as `ralph init` writes it: compiled strictly, and run against a fake judge.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

const modules = resolve(import.meta.dirname, "../node_modules");
const ralph = resolve(process.env.CARGO_TARGET_DIR ?? join(modules, "../../target"), "debug/ralph");
const scratch = mkdtempSync(join(tmpdir(), "llm-review-test-"));
const bin = join(scratch, "bin");
after(() => rmSync(scratch, { recursive: true }));

// From here on, the fakes are the only agents within reach.
for (const name of Object.keys(process.env)) {
  if (!name.startsWith("NODE_")) {
    delete process.env[name];
  }
}
Object.assign(process.env, { PATH: bin, HOME: scratch });

const COMMANDS = {
  claude: "-p --dangerously-skip-permissions --model opus",
  codex: "exec --dangerously-bypass-approvals-and-sandbox -",
  gemini: "--approval-mode yolo -p Begin. -m pro",
  opencode: "run --auto",
  amp: "-x",
  copilot: "--allow-all --no-ask-user",
  qwen: "--yolo",
};
const agents = [...Object.keys(COMMANDS), "cursor"];

mkdirSync(bin);
writeFileSync(
  join(bin, "judge.cjs"),
  `#!${process.execPath}
  const fs = require("node:fs");
  const files = fs.readdirSync(".").map((name) => [name, fs.readFileSync(name, "utf8")]);
  const call = {
    args: process.argv.slice(2).join(" "),
    prompt: fs.readFileSync(0, "utf8"),
    cwd: process.cwd(),
    files: Object.fromEntries(files),
    trust: process.env.GEMINI_CLI_TRUST_WORKSPACE,
  };
  fs.writeFileSync(process.env.HOME + "/call.json", JSON.stringify(call));
  console.log(process.env.REPLY);
  process.exitCode = Number(process.env.STATUS);`,
  { mode: 0o755 },
);
for (const agent of agents) {
  symlinkSync("judge.cjs", join(bin, agent === "cursor" ? "agent" : agent));
  execFileSync(ralph, ["init", join(scratch, agent), "--agent", agent, "--with", "llm-review"]);
}
writeFileSync(join(scratch, "package.json"), '{"type": "module"}');
const strict = ["--strict", "--noUncheckedIndexedAccess", "--skipLibCheck"];
const target = ["--module", "nodenext", "--target", "es2022"];
const types = ["--typeRoots", join(modules, "@types"), "--types", "node"];
const sources = agents.map((agent) => join(scratch, agent, "src/lib/llm-review.examples.ts"));
const tsc = join(modules, "typescript/bin/tsc");
execFileSync(process.execPath, [tsc, ...strict, ...target, ...types, ...sources], {
  stdio: "inherit",
});

const lastCall = () => JSON.parse(readFileSync(join(scratch, "call.json"), "utf8"));

async function review(reply, request = {}, { agent = "claude", status = 0 } = {}) {
  Object.assign(process.env, { REPLY: reply, STATUS: status });
  const { createReview } = await import(join(scratch, agent, "src/lib/llm-review.js"));
  return createReview({ criteria: "Is kind", artifact: "Thank you!", ...request });
}

test("text is judged by the fast model, in a folder that is then removed", async () => {
  assert.deepEqual(await review("It thanks the reader.\n**VERDICT: PASS**"), { pass: true });
  const { args, prompt, cwd, files } = lastCall();
  assert.match(args, /--model haiku$/);
  assert.match(prompt, /Criteria: Is kind[^]*"Thank you!"/);
  assert.deepEqual([files, existsSync(cwd)], [{}, false]);
});

test("the last verdict counts, and a fail carries its feedback", async () => {
  const result = await review("VERDICT: PASS\nOn second thought:\nVERDICT: FAIL - Say please.");
  assert.deepEqual(result, { pass: false, feedback: "Say please." });
});

test("a screenshot is put before the judge, and a missing one is an error", async () => {
  const artifact = join(scratch, "home page.PNG");
  await assert.rejects(review("VERDICT: PASS", { artifact }), /ENOENT/);
  writeFileSync(artifact, "pixels");
  assert.equal((await review("VERDICT: PASS", { artifact })).pass, true);
  assert.deepEqual(lastCall().files, { "screenshot.PNG": "pixels" });
});

test("a judge that fails or gives no verdict is never a pass", async () => {
  await assert.rejects(review("VERDICT: PASS", {}, { status: 1 }), /claude failed \(1\)/);
  await assert.rejects(review('I will not say "VERDICT: PASS".'), /no verdict/);
});

test("each agent gets its command line", async () => {
  for (const agent of Object.keys(COMMANDS)) {
    await review("VERDICT: PASS", { intelligence: "smart" }, { agent });
    assert.equal(lastCall().args, COMMANDS[agent]);
  }
});

test("Cursor gets the prompt as an argument", async () => {
  await review("VERDICT: PASS", {}, { agent: "cursor" });
  assert.match(lastCall().args, /^-p --force --trust Judge whether/);
  assert.equal(lastCall().prompt, "");
});

test("Gemini trusts the folder, and attaches no file that the artifact names", async () => {
  await review("VERDICT: PASS", { artifact: "Mail @/etc/hosts" }, { agent: "gemini" });
  assert.equal(lastCall().trust, "true");
  assert.doesNotMatch(lastCall().prompt, /@/);
});

test("the examples run", () => {
  const cwd = join(scratch, "claude");
  mkdirSync(join(cwd, "tmp"));
  writeFileSync(join(cwd, "tmp/checkout.png"), "pixels");
  const env = { PATH: bin, HOME: scratch, REPLY: "VERDICT: PASS", STATUS: "0" };
  const args = ["--test-reporter=tap", "src/lib/llm-review.examples.js"];
  const report = execFileSync(process.execPath, args, { cwd, env });
  assert.match(String(report), /# pass 2\n/);
});
