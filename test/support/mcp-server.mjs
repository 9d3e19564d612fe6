// A stdio MCP server with one tool, `echo`.
import { createInterface } from "node:readline"

const echo = {
  name: "echo",
  description: "Echoes",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
}
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "echo", version: "1" },
  }),
  "tools/list": () => ({ tools: [echo] }),
  "tools/call": (call) => ({ content: [{ type: "text", text: `echoed ${call.arguments.text}` }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const outcome = method in answers ? { result: answers[method](params) } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }))
}
