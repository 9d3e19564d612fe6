import fc from "fast-check"
import { expect, test } from "vitest"
import { historyToV1, sessionToV1 } from "../../src/translate/history.ts"
import { historyToV2, sessionToV2 } from "../../src/translate/history-to-v2.ts"
import { fromMcp, toMcp } from "../../src/translate/mcp-content.ts"
import { permissionRequestToV1, permissionRequestToV2 } from "../../src/translate/permission-requests.ts"
import { toolsInto } from "../../src/translate/tools.ts"

const holds = <Value>(values: fc.Arbitrary<Value>, check: (value: any) => void) =>
  fc.assert(
    fc.property(values, (value) => void check(value)),
    { seed: 1 },
  )
const word = fc.string({ minLength: 1 })
const count = fc.nat()
const model = fc.record({ id: word, providerID: word })
const tokens = fc.record({
  input: count,
  output: count,
  reasoning: count,
  cache: fc.record({ read: count, write: count }),
})
const action = fc.constantFrom("shell", "subagent", "edit", "read", "deploy")

test("a session survives the round trip", () => {
  const rule = fc.record({ action, resource: word, effect: fc.constantFrom("allow", "ask", "deny") })
  const always = {
    id: word,
    projectID: word,
    cost: count,
    tokens,
    time: fc.record({ created: count, updated: count }),
    location: fc.record({ directory: word }),
  }
  const session = fc.record(
    {
      ...always,
      parentID: word,
      title: word,
      agent: word,
      model,
      metadata: fc.dictionary(word, count),
      permissions: fc.array(rule),
    },
    { requiredKeys: Object.keys(always) as never },
  )
  holds(session, (given) => expect(sessionToV2(sessionToV1(given, "1"))).toEqual(given))
})

test("a session's messages survive the round trip", () => {
  const time = fc.record({ created: count })
  const content = fc.tuple(fc.record({ type: fc.constant("text"), text: word }))
  const state = fc.record({ status: fc.constant("completed"), input: fc.record({ path: word }), content })
  const item = fc.oneof(
    fc.record({ type: fc.constantFrom("text", "reasoning"), text: word }),
    fc.record({ type: fc.constant("tool"), id: word, name: fc.constantFrom("read", "shell", "own"), state, time }),
  )
  const message = fc.oneof(
    fc.record({ id: word, type: fc.constantFrom("user", "synthetic"), text: word, time }),
    fc.record({
      id: word,
      type: fc.constant("assistant"),
      agent: word,
      model,
      cost: count,
      tokens,
      content: fc.array(item),
      time,
    }),
  )
  const context = { sessionID: "ses_1", directory: "/p", worktree: "/p", tools: toolsInto.v1 }
  const selection = { agent: "build", model: { providerID: "p", modelID: "m" } }
  holds(fc.array(message, { maxLength: 5 }), (given) =>
    expect(historyToV2(historyToV1(given, selection, context), toolsInto.v2)).toMatchObject(given),
  )
})

test("a permission request survives the round trip", () => {
  const source = fc.record({ type: fc.constant("tool"), messageID: word, id: word })
  const request = fc.record({
    id: word,
    sessionID: word,
    action,
    resources: fc.array(word),
    save: fc.array(word),
    metadata: fc.record({ command: word }),
    source,
  })
  holds(request, (given) => expect(permissionRequestToV2(permissionRequestToV1(given))).toEqual(given))
})

test("an MCP tool's content survives the round trip", () => {
  const file = fc
    .tuple(fc.constantFrom("image/png", "application/pdf"), fc.base64String())
    .map(([mime, data]) => ({ type: "file", mime, uri: `data:${mime};base64,${data}` }))
  holds(fc.oneof(fc.record({ type: fc.constant("text"), text: fc.string() }), file), (given) =>
    expect(fromMcp(toMcp(given))).toEqual([given]),
  )
})
