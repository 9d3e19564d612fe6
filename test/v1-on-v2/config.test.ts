import { expect, test } from "vitest"
import { v1Plugin } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const SERVER = { type: "local", command: [process.execPath, `${import.meta.dirname}/../support/mcp-server.mjs`] }

const PLUGIN = v1Plugin(
  `
  config: async (config) => {
    const { helper, styled } = config.agent
    mark([helper.prompt, helper.options, helper.permission, styled.description, config.command.mine, config.permission.edit, config.model, config.plugin.map((spec) => spec.split("/").pop()).sort()])
    Object.assign(config.agent, {
      boss: { mode: "primary", prompt: "BOSS-PROMPT", temperature: 0.3, top_p: 0.7, options: { zoo_option: 1 } },
      reader: { description: "Only reads", mode: "subagent", model: "extra/big", prompt: "READER-PROMPT", permission: { edit: "deny" } },
      either: { description: "Has no mode", permission: { glob: "allow" } },
      switched: { tools: { "*": false, read: true, bash: true } },
      plan: { prompt: "OWN-PLAN" },
      explore: { disable: true },
    })
    helper.prompt = "HELPER-CHANGED"
    config.default_agent = "boss"
    config.permission.bash = { ...config.permission.bash, "touch *": "deny" }
    config.experimental = { primary_tools: ["webfetch"] }
    config.tools = { glob: false }
    config.instructions = [...config.instructions, "rules/*.md"]
    config.skills = { paths: ["kit"], urls: [skills.url + "shelf"] }
    config.mcp = { zoo: ${JSON.stringify(SERVER)} }

    const { options, models } = config.provider.scripted
    config.provider.extra = { npm: "@ai-sdk/openai-compatible", options: { ...options, headers: { "x-extra": "yes" } },
      models: { big: { id: "big-on-the-wire", limit: { context: 5000000, output: 100 }, options: { big_option: 2 } }, hidden: {} }, blacklist: ["hidden"] }
    config.provider.unwanted = { options, models }
    config.disabled_providers = ["unwanted", "opencode"]
    options.headers = { "x-changed": "by-plugin" }
    options.apiKey = "plugin-key"
    models.second = { temperature: true }
    config.model = "scripted/second"
    config.small_model = "extra/big"
  },
  "chat.params": async ({ agent }, output) => { if (agent === "either") Object.assign(output.options, { odd_one: { a: 1 }, reasoningEffort: "low" }) },
  tool: { client: tool({ description: "Calls the client", args: { method: tool.schema.string(), input: tool.schema.any().optional() },
    async execute({ method, input }) {
      const [group, name] = method.split(".")
      const { data, error } = await (name ? ctx.client[group][name](input) : ctx.client._client.get({ url: method }))
      mark(data ?? error)
      return "called"
    } }) },`,
  `const served = {
    "/shelf/index.json": '{ "skills": [{ "name": "served", "files": ["SKILL.md"] }] }',
    "/shelf/served/SKILL.md": "---\\nname: served\\ndescription: From a URL\\n---\\nSERVED-BODY",
    "/shelf/escaping/index.json": '{ "skills": [{ "name": "served", "files": ["SKILL.md", "../../../outside"] }] }',
  }
  const skills = Bun.serve({ port: 0, hostname: "127.0.0.1", fetch: ({ url }) => new Response(served[new URL(url).pathname] ?? "") })`,
)

const FAULTY = v1Plugin(`config: async (config) => {
  // OpenCode 1 would not survive these.
  if (ctx.serverUrl.port !== "0") return
  config.agent.odd = { steps: "many", description: "Still there", permission: { edit: "never", bash: "deny" } }
  for (const name of "abcde") config.agent[name] = { model: "haiku" }
  config.command.empty = { description: "Has no template" }
  config.mcp.nowhere = { type: "remote" }
  config.formatter = false
  config.skills.urls.push(config.skills.urls[0] + "/escaping")
  config.instructions.shift()
}`)

const { same, onV2, v2 } = onBoth({
  config: {
    instructions: ["own.md"],
    permission: { edit: "allow", bash: { "*": "allow", "printf *": "ask" } },
    agent: { styled: { description: "From the config" } },
  },
  files: {
    ".opencode/plugins/p.ts": PLUGIN,
    ".opencode/plugins/z-faulty.ts": FAULTY,
    ".opencode/agents/helper.md":
      "---\r\ndescription: Use when: asked\r\neffort: 3\r\ntools:\r\n  write: false\r\n---\r\nHELPER-PROMPT\r\n",
    ".opencode/commands/mine.md": "---\ndescription: Mine\n---\nDo $1\n",
    "own.md": "OWN-RULE",
    "rules/a.md": "RULE-A",
    "kit/deep/SKILL.md": "---\nname: juggling\ndescription: Keeps balls aloft\n---\nSKILL-BODY\n",
  },
})

const client = (method: string, input?: object) => async (host, marks) => {
  await host.call("client", { method, input })
  return marks().at(-1)
}
const pick = (object, ...keys: string[]) => Object.fromEntries(keys.map((key) => [key, object[key] ?? undefined]))

test("`config` adds an MCP server whose tools the very first request has", async () => {
  expect(await same(async (host) => "zoo_echo" in (await host.turn()).tools)).toBe(true)
})

test("`config` is given the user's config, with agents and commands from Markdown files", async () => {
  expect(await same(async (host) => (await host.turn(), host.marks()[0]))).toEqual([
    "HELPER-PROMPT",
    { effort: 3 },
    { edit: "deny" },
    "From the config",
    { description: "Mine", template: "Do $1" },
    "allow",
    expect.stringMatching(/^scripted\//),
    ["p.ts", "z-faulty.ts"],
  ])
})

test("`config` sets the default agent and model, and changes the user's provider", async () => {
  const seen = await same(async (host) => {
    const { system, request } = await host.turn()
    return [
      system.startsWith("BOSS-PROMPT"),
      pick(request.body, "model", "temperature", "top_p", "zoo_option"),
      pick(request.headers, "x-changed", "authorization"),
    ]
  })
  expect(seen).toEqual([
    true,
    { model: "second", temperature: 0.3, top_p: 0.7, zoo_option: 1 },
    { "x-changed": "by-plugin", authorization: "Bearer plugin-key" },
  ])
})

test("`config` changes a built-in agent and the user's own", async () => {
  const seen = await same(async (host) => {
    const turns = [await host.turn("hi", [], { agent: "plan" }), await host.turn("hi", [], { agent: "helper" })]
    return turns.map(({ system }) => /^[A-Z-]+/.exec(system)?.[0])
  })
  expect(seen).toEqual(["OWN-PLAN", "HELPER-CHANGED"])
})

test("`config` adds a subagent on a new provider, and its rules overrule the user's general ones", async () => {
  const seen = await same(async (host) => {
    const { requests } = await host.turn("hi", [
      { tool: "task", args: { subagent_type: "reader", description: "d", prompt: "read" } },
    ])
    const { body, headers, tools } = requests.find(({ system }) => system.startsWith("READER-PROMPT"))!
    return [body.model, body.big_option, headers["x-extra"], "edit" in tools, "read" in tools, "webfetch" in tools]
  })
  expect(seen).toEqual(["big-on-the-wire", 2, "yes", false, true, false])
})

test("`config` adds a permission rule after the user's", async () => {
  const seen = await same(async (host) => [
    (await host.call("bash", { command: "touch made", description: "d" })).status,
    (await host.call("bash", { command: "echo hi", description: "d" })).status,
  ])
  expect(seen).toEqual(["error", "completed"])
})

test("`config` switches tools off, and switching one on keeps the user's question", async () => {
  expect((await v2.turn()).tools).not.toHaveProperty("glob")
  expect((await v2.turn("hi", [], { agent: "either" })).tools).toHaveProperty("glob")
  const asked = v2.permissions.length
  const { tools } = await v2.turn("hi", [{ tool: "bash", args: { command: "printf hi" } }], { agent: "switched" })
  expect(Object.keys(tools).toSorted()).toEqual(["read", "shell"])
  expect(v2.permissions.slice(asked)).toMatchObject([{ action: "shell" }])
})

test("`config` adds instructions, which are read for each request", async () => {
  const seen = await same(async (host) => {
    host.write({ "rules/b.md": "RULE-B" })
    return (await host.turn()).system.match(/Instructions from: \S+\/rules\/.*\n.*/g)
  })
  expect(seen).toEqual([
    "Instructions from: <project>/rules/a.md\nRULE-A",
    "Instructions from: <project>/rules/b.md\nRULE-B",
  ])
})

test("`config` adds a skill, and `GET /skill` lists it", async () => {
  const seen = await same(async (host, marks) => {
    const { output } = await host.call("skill", { name: "juggling" })
    return [
      output.includes("SKILL-BODY"),
      (await client("/skill")(host, marks)).find(({ name }) => name === "juggling"),
    ]
  })
  expect(seen).toEqual([
    true,
    {
      name: "juggling",
      description: "Keeps balls aloft",
      location: "<project>/kit/deep/SKILL.md",
      content: "SKILL-BODY\n",
    },
  ])
})

test("`config` adds the skills that a URL serves", async () => {
  expect(
    await same(async (host) => (await host.call("skill", { name: "served" })).output.includes("SERVED-BODY")),
  ).toBe(true)
})

test("`config` sets the small model", async () => {
  const model = await same(async (host) => {
    const { session } = await host.turn("hi", [], { title: false })
    return (
      await host.until(() => host.requests.find((request) => request.kind === "title" && request.session === session))
    ).body.model
  })
  expect(model).toBe("big-on-the-wire")
})

test("`chat.params` options reach the request's body", async () => {
  const seen = await same(async (host) =>
    pick((await host.turn("hi", [], { agent: "either" })).request.body, "odd_one", "reasoning_effort"),
  )
  expect(seen).toEqual({ odd_one: { a: 1 }, reasoning_effort: "low" })
})

test("`config` adds an MCP server, for `mcp.status`, `mcp.disconnect`, `mcp.connect` and `mcp.add`", async () => {
  const seen = await same(async (host, marks) => {
    const call = (method: string, input?: object) => client(method, input)(host, marks)
    const becomes = (name: string, status: string) =>
      host.until(async () => (await call("mcp.status"))[name]?.status === status)
    const first = await host.call("zoo_echo", { text: "okapi" })
    await call("mcp.disconnect", { path: { name: "zoo" } })
    await becomes("zoo", "disabled")
    await call("mcp.connect", { path: { name: "zoo" } })
    await becomes("zoo", "connected")
    const added = await call("mcp.add", { body: { name: "farm", config: SERVER } })
    return [first.output, added.farm, (await host.call("farm_echo", { text: "goat" })).output]
  })
  expect(seen).toEqual(["echoed okapi", { status: "connected" }, "echoed goat"])
})

test("`app.agents` and `config.get` show the plugins' changes", async () => {
  const seen = await same(async (host, marks) => {
    const agents = await client("app.agents")(host, marks)
    const show = (name: string) =>
      pick(agents.find((agent) => agent.name === name) ?? {}, "mode", "model", "temperature", "native")
    return [
      agents[0].name,
      ...["boss", "reader", "either", "explore"].map(show),
      (await client("config.get")(host, marks)).default_agent,
    ]
  })
  expect(seen).toEqual([
    "boss",
    { mode: "primary", temperature: 0.3, native: false },
    { mode: "subagent", model: { providerID: "extra", modelID: "big" }, native: false },
    { mode: "all", native: false },
    {},
    "boss",
  ])
})

test("`config.providers` and `provider.list` give providers with their models", async () => {
  const seen = await same(async (host, marks) => {
    const { providers } = await client("config.providers")(host, marks)
    const { connected, all } = await client("provider.list")(host, marks)
    const { models } = providers.find(({ id }) => id === "extra")
    const { api, limit, options, capabilities } = models.big
    const known = all.some(({ id }) => id === "anthropic")
    return [connected.toSorted(), known, Object.keys(models), api.id, api.npm, limit, options, capabilities.temperature]
  })
  expect(seen).toEqual([
    ["extra", "scripted"],
    true,
    ["big"],
    "big-on-the-wire",
    "@ai-sdk/openai-compatible",
    { context: 5e6, output: 100 },
    { big_option: 2 },
    false,
  ])
})

test("a setting that cannot take effect is reported in its plugin's name, and the rest applies", async () => {
  const { message } = await v2.until(() => v2.toasts.find((toast) => toast.message.includes("z-faulty")))
  expect(message).not.toContain("plugins/p.ts")
  for (const setting of [
    "agent.odd.steps",
    "agent.odd.permission.edit",
    "command.empty.template",
    "mcp.nowhere",
    "formatter",
    "skills.urls",
    "instructions",
  ])
    await v2.until(() => JSON.stringify(v2.logs).includes(`z-faulty.ts: its setting ${setting} has no effect`), 10_000)
  expect(JSON.stringify(v2.logs)).toContain("agent.a.model, agent.b.model, agent.c.model and 2 more have no effect")
  expect(JSON.stringify(v2.toasts)).not.toContain("agent.a.model")
  const odd = (await onV2(client("app.agents"))).find(({ name }) => name === "odd")
  expect(odd.description).toBe("Still there")
  expect(odd.permission).toContainEqual({ permission: "bash", pattern: "*", action: "deny" })
})
