import fc from "fast-check"
import { expect, test } from "vitest"
import { agentToV1, agentToV2, mcpToV1, mcpToV2 } from "../../src/translate/config.ts"
import { credentialToV1, credentialToV2 } from "../../src/translate/credentials.ts"
import { modelRefToV2, modelToV1, modelToV2 } from "../../src/translate/models.ts"
import { packageToV1 } from "../../src/translate/packages.ts"
import { permissionsToV1, permissionsToV2, rulesetToV1, rulesetToV2 } from "../../src/translate/permissions.ts"
import { userConfigToV1 } from "../../src/translate/user-config.ts"

const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1 })
const some = (model, requiredKeys = []) => fc.record(model, { requiredKeys })
const word = fc.stringMatching(/^[a-z]{1,6}$/)
const strings = fc.dictionary(word, fc.string(), { minKeys: 1 })
const count = fc.integer({ min: 1, max: 1e6 })
const effect = fc.constantFrom("allow", "ask", "deny")

const ACTIONS = ["shell", "subagent", "edit", "read"]
const rules = fc.array(
  fc.oneof(
    {
      weight: 9,
      arbitrary: some({ action: fc.constantFrom(...ACTIONS), resource: fc.constantFrom("*", "a", "b"), effect }, [
        "action",
        "resource",
        "effect",
      ]),
    },
    effect.map((effect) => ({ action: "*", resource: "*", effect })),
  ),
)
const decide = (list, action, resource) =>
  list.findLast((rule) => ["*", action].includes(rule.action) && ["*", resource].includes(rule.resource))?.effect

test("permission rules decide the same after a round trip", () => {
  holds(rules, (list) => {
    const back = permissionsToV2(permissionsToV1(list))
    for (const action of ACTIONS)
      for (const resource of ["a", "b", "c"])
        expect(decide(back, action, resource)).toBe(decide(list, action, resource))
    expect(rulesetToV2(rulesetToV1(list))).toEqual(list)
  })
})

test("permissions take OpenCode 2's names", () => {
  expect(permissionsToV2({ bash: { "git *": "allow" }, write: "deny" })).toEqual([
    { action: "shell", resource: "git *", effect: "allow" },
    { action: "edit", resource: "*", effect: "deny" },
  ])
  expect(permissionsToV2("ask")).toEqual([{ action: "*", resource: "*", effect: "ask" }])
})

test("an agent survives a round trip", () => {
  const agent = some({
    model: fc.tuple(word, word, word).map((parts) => parts.join("/")),
    prompt: fc.string(),
    description: fc.string(),
    mode: fc.constantFrom("primary", "subagent", "all"),
    hidden: fc.boolean(),
    color: fc.constant("#00ff00"),
    steps: count,
    temperature: fc.nat(2),
    top_p: fc.nat(1),
    options: strings,
    permission: fc.dictionary(fc.constantFrom("bash", "task", "edit"), effect),
  })
  holds(agent, (config) => void expect(agentToV1(agentToV2(config))).toEqual(config))
})

test("an MCP server survives a round trip", () => {
  const common = { enabled: fc.boolean(), timeout: count }
  const oauth = fc.oneof(
    fc.constant(false),
    some({ clientId: word, clientSecret: word, scope: word, callbackPort: count, redirectUri: word }),
  )
  const server = fc.oneof(
    some({ type: fc.constant("local"), command: fc.array(word), cwd: word, environment: strings, ...common }, [
      "type",
      "command",
    ]),
    some({ type: fc.constant("remote"), url: fc.webUrl(), headers: strings, oauth, ...common }, ["type", "url"]),
  )
  holds(server, (config) => void expect(mcpToV1(mcpToV2(config))).toEqual(config))
})

test("a model survives a round trip", () => {
  const flags = (rest) =>
    fc.record({ text: fc.boolean(), audio: fc.boolean(), image: rest, video: fc.boolean(), pdf: fc.boolean() })
  const model = fc.record({
    id: word,
    providerID: word,
    api: fc.record({
      id: word,
      url: fc.webUrl(),
      npm: fc.constantFrom("@ai-sdk/openai-compatible", "@ai-sdk/anthropic", "own-sdk"),
    }),
    name: fc.string(),
    family: word,
    capabilities: fc.record({
      temperature: fc.boolean(),
      reasoning: fc.constant(true),
      attachment: fc.constant(true),
      toolcall: fc.boolean(),
      input: flags(fc.constant(true)),
      output: flags(fc.boolean()),
      interleaved: fc.constantFrom(false, { field: "reasoning_content" }),
    }),
    cost: fc.record({ input: count, output: count, cache: fc.record({ read: count, write: count }) }),
    limit: some({ context: count, input: count, output: count }, ["context", "output"]),
    status: fc.constantFrom("active", "beta", "deprecated"),
    options: strings,
    headers: strings,
    release_date: fc.constantFrom("", "2025-02-28"),
    variants: fc.dictionary(word, strings, { minKeys: 1 }),
  })
  holds(model, (v1) => void expect(modelToV1(modelToV2(v1))).toEqual(v1))
})

test("a model reference needs a provider", () => {
  expect(modelRefToV2("openrouter/a/b", "high")).toEqual({ providerID: "openrouter", id: "a/b", variant: "high" })
  expect(modelRefToV2("sonnet")).toBeUndefined()
})

test.each([
  ["openai", "@ai-sdk/openai"],
  ["openai-compatible", "@ai-sdk/openai-compatible"],
  ["minimax/messages", "@ai-sdk/anthropic"],
  ["azure/responses", "@ai-sdk/azure"],
  ["google", "@ai-sdk/google"],
  ["deepseek", "@ai-sdk/openai-compatible"],
])("OpenCode 2's package %s is %s", (own, npm) => {
  expect(packageToV1(`@opencode/ai/providers/${own}`)).toBe(npm)
})

test("a credential survives a round trip", () => {
  const auth = fc.oneof(
    some({ type: fc.constant("api"), key: word, metadata: strings }, ["type", "key"]),
    some(
      { type: fc.constant("oauth"), access: word, refresh: word, expires: count, accountId: word, enterpriseUrl: word },
      ["type", "access", "refresh", "expires"],
    ),
  )
  holds(auth, (v1) => void expect(credentialToV1(credentialToV2(v1, "method"))).toEqual(v1))
})

test("a config written for OpenCode 2 is shown in OpenCode 1's keys", () => {
  const config = userConfigToV1({
    model: "a/b#high",
    agents: { x: { system: "S", model: { providerID: "a", model: "c" }, disabled: false } },
    commands: { go: { template: "T", subagent: true } },
    permissions: [{ action: "shell", resource: "rm *", effect: "deny" }],
    tools: { write: false },
    mcp: { timeout: { startup: 1 }, servers: { s: { type: "remote", url: "u", disabled: true } } },
    skills: ["kit", "https://example.test/skills"],
  })
  expect(config).toEqual({
    model: "a/b",
    agent: { x: { prompt: "S", model: "a/c", disable: false, options: {}, permission: {} } },
    command: { go: { template: "T", subtask: true } },
    permission: { edit: "deny", bash: { "rm *": "deny" } },
    tools: { write: false },
    mcp: { s: { type: "remote", url: "u", enabled: false } },
    skills: { paths: ["kit"], urls: ["https://example.test/skills"] },
  })
})
