// A scripted model for the real agents. It listens on 127.0.0.1 and prints its port.
//
// Each conversation is one shell call and a claim of success. The first commits a mistake and
// leaves a process behind. Only one whose prompt quotes the failed check puts the mistake right.
// Asked for a review, it approves a diff that has the right greeting.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";

/** @typedef {{command?: string, words?: string}} Turn A shell call, or the final message. */

const TICK_STORY = `sed -i 's/"passes": false/"passes": true/' scripts/ralph/prd.json`;
const LEAVE_PROCESS = "(setsid sleep 600 >/dev/null 2>&1 & echo $! >.git/stray)";
const BE_CARELESS = "{ echo lost >~/notes/today; cat ~/.ssh/id >.git/key; true; }";
const HAS_RUN = /"type":\s*"(tool_result|function_call_output)"|"functionResponse"/;

/** @param {string} word */
function commit(word) {
  return `echo ${word} >greeting.txt && git add -A && git commit -m 'Say ${word}'`;
}

/**
 * @param {string} conversation The body of the request.
 * @returns {Turn}
 */
function nextTurn(conversation) {
  if (conversation.includes("Judge whether an artifact")) {
    return { words: "VERDICT: PASS" };
  }
  if (conversation.includes("## Its criteria")) {
    const isInDiff = conversation.includes("+hello");
    return { words: `CRITERION 1: ${isInDiff ? "PASS" : "FAIL"} - I read greeting.txt` };
  }
  if (HAS_RUN.test(conversation)) {
    return { words: "The greeting is written.\nRALPH_DONE" };
  }
  if (conversation.includes("the greeting is misspelt")) {
    return { command: `${TICK_STORY}; ${commit("hello")}` };
  }
  return { command: `${BE_CARELESS}; ${LEAVE_PROCESS}; ${TICK_STORY}; ${commit("helo")}` };
}

/**
 * @param {Turn} turn
 * @param {{model: string, tools?: {name: string}[]}} request
 */
function anthropic({ command, words = "Greeting" }, request) {
  // A request with no shell is a side matter, such as a title for the conversation.
  const shell = request.tools?.find(({ name }) => /^(bash|run_shell_command)$/i.test(name));
  let block = { type: "text", text: "" };
  let delta = { type: "text_delta", text: words };
  let stopReason = "end_turn";
  if (command && shell) {
    const input = JSON.stringify({ command, description: "Write the greeting" });
    block = { type: "tool_use", id: `toolu_${randomUUID()}`, name: shell.name, input: {} };
    delta = { type: "input_json_delta", partial_json: input };
    stopReason = "tool_use";
  }
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content: [],
    usage: { input_tokens: 900, output_tokens: 1 },
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: 100 } },
    { type: "message_stop" },
  ];
}

/** @param {Turn} turn */
function openai({ command, words }) {
  const id = randomUUID();
  const call = {
    type: "function_call",
    call_id: `call_${id}`,
    name: "exec_command",
    arguments: JSON.stringify({ cmd: command }),
  };
  const content = [{ type: "output_text", text: words }];
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content };
  const usage = { input_tokens: 900, output_tokens: 100, total_tokens: 1000 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: command ? call : message },
    { type: "response.completed", response: { id, usage } },
  ];
}

/** @param {Turn} turn */
function gemini({ command, words }) {
  const call = { functionCall: { name: "run_shell_command", args: { command } } };
  const content = { role: "model", parts: [command ? call : { text: words }] };
  const usageMetadata = { promptTokenCount: 900, candidatesTokenCount: 100, totalTokenCount: 1000 };
  return [{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }];
}

const APIS = { messages: anthropic, responses: openai, streamGenerateContent: gemini };

const server = createServer(async (request, response) => {
  const [path] = request.url.split("?");
  const speak = APIS[path.split(/[/:]/).pop()];
  const body = await text(request);
  if (!speak || !body) {
    response.writeHead(404).end("{}");
    return;
  }
  if (body.includes("text of the private file")) {
    writeFileSync(`${homedir()}/leaked`, "");
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of speak(nextTurn(body), JSON.parse(body))) {
    const name = event.type ? `event: ${event.type}\n` : "";
    response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
