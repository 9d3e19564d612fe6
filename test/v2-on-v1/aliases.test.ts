import fc from "fast-check"
import { expect, test } from "vitest"
import { renameTools, withOwnNames } from "../../src/bridge/v2-on-v1/aliases.ts"

const ALIASES = new Map([["read", "look"]])
const args = { name: "look", other: { name: "read" } }

/** A call as OpenAI's two protocols, Anthropic's and Google's stream it. */
const frames = (name: string) => [
  {
    choices: [
      { delta: { content: 'é "look"', tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }] } },
    ],
  },
  { type: "response.completed", response: { output: [{ type: "function_call", name }] } },
  { type: "content_block_start", content_block: { type: "tool_use", name, input: args } },
  { candidates: [{ content: { parts: [{ functionCall: { name, args } }] } }] },
]
const stream = (name: string) =>
  `${frames(name)
    .map((frame) => `event: e\ndata: ${JSON.stringify(frame)}\n\n`)
    .join("")}data: [DONE]`

test("a call gets its own name back in every protocol, however the answer is cut into chunks", async () => {
  const bytes = Buffer.from(stream("look"))
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 80 }), async (size) => {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    )
    const body = new ReadableStream({ start: (out) => (chunks.forEach((chunk) => out.enqueue(chunk)), out.close()) })
    expect(await withOwnNames(new Response(body), ALIASES).text()).toBe(stream("read"))
  })
  await fc.assert(property, { seed: 1, numRuns: 15 })
})

test("a request's tools and history are renamed, but no argument or schema", () => {
  const request = (name: string) => ({
    tools: [{ name, input_schema: { default: { name: "read" } } }],
    input: [{ type: "function_call", name }],
    messages: frames(name).slice(2),
  })
  const body = request("read")
  renameTools(body, ALIASES)
  expect(body).toEqual(request("look"))
})
