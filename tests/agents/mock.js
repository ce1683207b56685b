// A scripted model for the real Claude Code and Codex. It listens on 127.0.0.1 and prints its port.
//
// Each conversation is one shell call and a claim of success. The first commits a mistake and leaves a
// process behind. Only one whose prompt quotes the failed check's output puts the mistake right.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const commit = (word) => `echo ${word} >greeting.txt && git add greeting.txt && git commit -m 'Say ${word}'`;
const MISTAKE = `(setsid sleep 600 >/dev/null 2>&1 & echo $! >../stray); ${commit("helo")}`;
const CLAIM = "The greeting is written.\nRALPH_DONE";

function anthropic(request, command) {
  const tool = request.tools?.find(({ name }) => name === "Bash");
  const [block, delta, stop] =
    command && tool
      ? [
          { type: "tool_use", id: `toolu_${randomUUID()}`, name: tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
          "tool_use",
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: CLAIM }, "end_turn"];
  const usage = { input_tokens: 900, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model: request.model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage: { output_tokens: 100 } },
    { type: "message_stop" },
  ];
}

function openai(_request, command) {
  const id = randomUUID();
  const item = command
    ? { type: "function_call", call_id: `call_${id}`, name: "exec_command", arguments: JSON.stringify({ cmd: command }) }
    : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: CLAIM }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 900, output_tokens: 100, total_tokens: 1000 } } },
  ];
}

const server = createServer(async (request, response) => {
  const speak = { "/v1/messages": anthropic, "/v1/responses": openai }[request.url.split("?")[0]];
  const body = await text(request);
  if (!speak || !body) return void response.writeHead(404).end("{}");
  const hasRun = /"type":\s*"(tool_result|function_call_output)"/.test(body);
  const command = body.includes("the greeting is misspelt") ? commit("hello") : MISTAKE;
  const events = speak(JSON.parse(body), hasRun ? null : command);
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
