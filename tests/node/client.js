// The official TypeScript client as a host. Its arguments are the shim's command line. Each line
// of input names a method of the client, and each line of output is what that returned.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, command, ...args] = process.argv.slice(2);
const client = new Client(
  { name: "typescript-sdk", version: "1" },
  {
    capabilities: { sampling: {}, elicitation: { form: {} }, roots: {} },
    versionNegotiation: { mode: mode === "auto" ? "auto" : "legacy" },
  },
);
client.setRequestHandler("sampling/createMessage", () => ({
  model: "none",
  role: "assistant",
  content: { type: "text", text: "sampled by the host" },
}));
client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
client.setRequestHandler("roots/list", () => ({ roots: [{ uri: `file://${process.cwd()}` }] }));

const env = /** @type {Record<string, string>} */ (process.env);
await client.connect(new StdioClientTransport({ command, args, env }));

/** @type {Record<string, (params: any) => Promise<unknown>>} */
const methods = {
  "tools/list": () => client.listTools(),
  "tools/call": (params) => client.callTool(params),
  "resources/list": () => client.listResources(),
  "resources/read": (params) => client.readResource(params),
  "prompts/get": (params) => client.getPrompt(params),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = await methods[method](params).then(
    (result) => ({ result }),
    (error) => ({ error: { code: error.code, message: String(error) } }),
  );
  console.log(JSON.stringify({ id, ...reply }));
}
await client.close();
