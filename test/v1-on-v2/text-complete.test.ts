import fc from "fast-check"
import { expect, test } from "vitest"
import { rewriteTexts } from "../../src/bridge/v1-on-v2/provider/text-stream.ts"
import { v1Plugin } from "../support/hosts.ts"
import { STREAMS } from "../support/streams.ts"
import { onBoth } from "./compare.ts"

const PACKAGES = Object.keys(STREAMS)
const BODIES = Object.fromEntries(PACKAGES.map((name) => [name, STREAMS[name](["a ze", "bra ", "é"])]))

const PLUGIN = v1Plugin(`
  config: async ({ provider }) => {
    for (const [name, body] of Object.entries(${JSON.stringify(BODIES)})) {
      const fetch = async () => new Response(body, { headers: { "content-type": "text/event-stream" } })
      provider["mock-" + name] = { npm: "@ai-sdk/" + name, options: { ...provider.scripted.options, fetch }, models: { m: {} } }
    }
  },
  "chat.message": async (_, { message, parts: [{ text }] }) => { if (text.startsWith("mock-")) message.model = { providerID: text, modelID: "m" } },
  "experimental.text.complete": async (input, output) => {
    mark([output.text, ...[input.sessionID, input.messageID, input.partID].map((id) => id.slice(0, 3))])
    output.text = output.text.replace("zebra", "okapi")
  }`)

const { same } = onBoth({ files: { ".opencode/plugins/p.ts": PLUGIN } })

test.each(PACKAGES)("`experimental.text.complete` rewrites what %s streams", async (name) => {
  const seen = await same(async (host, marks) => {
    const { text, error } = await host.turn(`mock-${name}`)
    return [error ?? text, marks()]
  })
  expect(seen).toEqual(["a okapi é", [["a zebra é", "ses", "msg", "prt"]]])
})

test("`experimental.text.complete` leaves the tool calls beside a text intact", async () => {
  const seen = await same(async (host) => {
    const { calls, request } = await host.turn("hi", [
      { text: "zebra", tool: "bash", args: { command: "echo zebra", description: "d" } },
    ])
    return [calls[0].output.trim(), request.body.messages.find(({ role }) => role === "assistant")?.content]
  })
  expect(seen).toEqual(["zebra", "okapi"])
})

async function through(chunks: string[], rewrite: (text: string) => string) {
  let out = ""
  for await (const chunk of ReadableStream.from(chunks).pipeThrough(rewriteTexts(async (text) => rewrite(text))))
    out += chunk
  return out.replace(/^:\n\n/gm, "")
}

test("wherever the stream is cut, the hook gets the whole text once, and an unchanged one is sent as it came", async () => {
  const pieces = fc.array(fc.string({ minLength: 1, unit: "grapheme" }), { minLength: 1 })
  const property = fc.asyncProperty(
    fc.constantFrom(...PACKAGES),
    pieces,
    fc.integer({ min: 1, max: 200 }),
    fc.boolean(),
    async (name, texts, size, crlf) => {
      const body = STREAMS[name](texts)
      const chunks = (crlf ? body.replaceAll("\n", "\r\n") : body).match(new RegExp(`.{1,${size}}`, "gsu"))!
      const seen: string[] = []
      expect(await through(chunks, (text) => (seen.push(text), text))).toBe(body)
      await through([await through(chunks, () => "new")], (text) => (seen.push(text), text))
      expect(seen).toEqual([texts.join(""), "new"])
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 60 })
})
