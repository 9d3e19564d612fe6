import fc from "fast-check"
import { expect, test } from "vitest"
import { messagesToV1, messagesToV2 } from "../../src/translate/messages.ts"
import { promptToV1, promptToV2 } from "../../src/translate/prompt.ts"
import { resultToV1, resultToV2 } from "../../src/translate/results.ts"

const json = (value) => JSON.parse(JSON.stringify(value))
const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1 })
const maybe = (required, optional) => fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) })
const is = fc.constant

const text = fc.string({ minLength: 1 })
const bag = fc.dictionary(fc.constantFrom("a", "b", "exit"), fc.jsonValue({ maxDepth: 1 }), { minKeys: 1 })
const file = maybe(
  { type: is("file"), mime: is("image/png"), uri: fc.base64String().map((data) => `data:image/png;base64,${data}`) },
  { name: text },
)
const content = fc.array(fc.oneof(fc.record({ type: is("text"), text }), file), { minLength: 1 })
const attachment = file.map(({ uri, name, ...rest }) => ({ ...rest, url: uri, ...(name && { filename: name }) }))
const args = fc.dictionary(fc.constantFrom("path", "filePath", "command", "other"), text)
const infoFor = (id, role) => ({ id, role, sessionID: "ses_1", time: { created: 1 } })

test("a result survives the round trip from either side", () => {
  holds(maybe({ content }, { output: fc.jsonValue(), metadata: bag }), (result) => {
    expect(json(resultToV2(resultToV1(result), result))).toEqual(json(result))
  })
  holds(
    maybe(
      { title: fc.string(), output: fc.string(), metadata: bag },
      { attachments: fc.array(attachment, { minLength: 1 }) },
    ),
    (result) => {
      expect(json(resultToV1(resultToV2(result)))).toEqual(json(result))
    },
  )
})

test("text taken out of a result is gone from its structured output too", () => {
  const original = { content: '{"key":"secret"}', output: { key: "secret" } }
  expect(resultToV2({ ...resultToV1(original), output: '{"key":"***"}' }, original).output).toEqual({ key: "***" })
})

test("a prompt keeps its parts and their flags", () => {
  const part = maybe({ type: is("text"), text: fc.string() }, { synthetic: is(true), ignored: is(true), metadata: bag })
  holds(fc.array(part), (parts) => {
    const { layout, ...prompt } = promptToV2(parts)
    expect(promptToV1(prompt, { version: 1, parts: layout }, { id: "msg_1", sessionID: "ses_1" })).toMatchObject(parts)
  })
})

test("OpenCode 2's request messages survive the round trip", () => {
  const said = (type) => maybe({ type: is(type), text }, { providerMetadata: bag, cache: bag })
  const media = fc.record({
    type: is("media"),
    media: is({ mediaType: "image/png", source: { type: "base64", data: "AAAA" } }),
  })
  const result = fc.oneof(
    fc.record({ type: is("text"), value: fc.string() }),
    fc.record({ type: is("json"), value: bag }),
    fc.record({ type: is("content"), value: content }),
    fc.record({ type: is("error"), value: fc.record({ error: fc.record({ type: text, message: text }) }) }),
  )
  const calls = fc.array(fc.tuple(fc.constantFrom("read", "shell", "subagent", "mine"), args, result, fc.boolean()))
  const turn = fc.oneof(
    maybe(
      { role: is("user"), content: fc.array(fc.oneof(said("text"), media), { minLength: 1 }) },
      { id: text, metadata: bag },
    ).map((message) => [message]),
    fc
      .record({
        role: is("system"),
        content: fc.array(fc.oneof(said("text"), is({ type: "effort" })), { minLength: 1 }),
      })
      .map((message) => [message]),
    fc.tuple(fc.array(fc.oneof(said("text"), said("reasoning")), { minLength: 1 }), calls).map(([words, made]) => {
      const pairs = made.map(([name, input, outcome, providerExecuted], index) => [
        { type: "tool-call", id: `c${index}`, name, input, providerExecuted },
        { type: "tool-result", id: `c${index}`, name, result: outcome, providerExecuted },
      ])
      const inline = pairs.flatMap(([call, outcome]) => (call.providerExecuted ? [call, outcome] : [call]))
      const separate = pairs
        .filter(([call]) => !call.providerExecuted)
        .map(([, outcome]) => ({ role: "tool", content: [outcome] }))
      return [{ id: "msg_a", role: "assistant", content: [...words, ...inline] }, ...separate]
    }),
  )
  holds(fc.array(turn), (turns) => {
    expect(json(messagesToV2(messagesToV1(turns.flat(), infoFor)))).toEqual(json(turns.flat()))
  })
})

test("OpenCode 1's messages survive the round trip", () => {
  const time = is({ start: 1, end: 2 })
  const state = fc.oneof(
    maybe(
      { status: is("completed"), input: args, output: fc.string(), title: text, metadata: bag, time },
      { attachments: fc.array(attachment, { minLength: 1 }) },
    ),
    fc.record({ status: is("error"), input: args, error: text, time }),
    fc.record({ status: is("pending"), input: args, raw: text }),
  )
  const part = fc.oneof(
    maybe({ type: is("text"), text }, { synthetic: is(true), ignored: is(true), metadata: bag, unknown: text }),
    fc.record({ type: is("reasoning"), text, time }),
    fc.record({ type: is("tool"), tool: fc.constantFrom("read", "bash", "task", "mine"), state }),
    fc.record({ type: fc.constantFrom("step-start", "step-finish", "patch") }),
    attachment,
  )
  const message = fc.tuple(fc.constantFrom("user", "assistant"), text, fc.array(part), bag)
  holds(fc.array(message), (drafts) => {
    const messages = drafts.map(([role, first, parts, unknown], index) => ({
      info: { ...infoFor(`msg_${index}`, role), unknown },
      parts: [{ type: "text", text: first }, ...parts].map((each, at) => ({
        ...each,
        id: `prt_${at}`,
        callID: `c${at}`,
        sessionID: "ses_1",
        messageID: `msg_${index}`,
      })),
    }))
    expect(json(messagesToV1(messagesToV2(messages), infoFor))).toEqual(json(messages))
  })
})
