// The first major release of the official TypeScript client, which has the tasks of 2025-11-25, as
// a host. It is driven like client.js, and runs each call as a task.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client(
  { name: "typescript-sdk", version: "1" },
  { capabilities: { elicitation: { form: {} }, tasks: {} } },
);
client.setRequestHandler(ElicitRequestSchema, () => ({ action: "decline" }));
const env = /** @type {Record<string, string>} */ (process.env);
await client.connect(new StdioClientTransport({ command, args, env }));

/** @param {any} params */
async function callAsTask(params) {
  const steps = client.experimental.tasks.callToolStream(params, undefined, { task: {} });
  for await (const step of steps) {
    if (step.type === "error") throw step.error;
    if (step.type === "result") return step.result;
  }
  throw new Error("The task ended with no result.");
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = await (method === "tools/call" ? callAsTask(params) : client.listTools()).then(
    (result) => ({ result }),
    (error) => ({ error: { code: error.code, message: String(error) } }),
  );
  console.log(JSON.stringify({ id, ...reply }));
}
await client.close();
