import { expect, test } from "vitest"
import { v2Plugin } from "../support/hosts.ts"
import { logged, onBoth, run } from "./compare.ts"

const PLUGIN = v2Plugin(`
  await ctx.agent.transform((agents) => {
    agents.update("reviewer", (agent) => {
      Object.assign(agent, { system: "YOU-REVIEW", description: "Reviews" })
      agent.permissions.push({ action: "edit", resource: "*", effect: "deny" }, { action: "shell", resource: "*", effect: "allow" })
    })
    agents.update("helper", (agent) => Object.assign(agent, { mode: "subagent", description: "From the plugin", system: "YOU-HELP" }))
    agents.remove("explore")
    agents.default("reviewer")
  })
  mark((await ctx.agent.list()).data.some(({ id }) => id === "reviewer"))
  await ctx.command.transform((commands) => {
    commands.add({ name: "shout", description: "Shouts", execute: async ({ sessionID, prompt }) => {
      await ctx.session.prompt({ sessionID, text: prompt.text.toUpperCase() })
      await ctx.session.wait({ sessionID })
      mark((await ctx.session.context({ sessionID })).findLast(({ type }) => type === "assistant").content[0].text)
    } })
    commands.add({ name: "note", execute: async ({ prompt }) => mark("noted " + prompt.text) })
  })
  await ctx.skill.transform((skills) => skills.add({ id: "tidy", name: "tidy", description: "Tidies: \\"up\\"", path: ctx.location.directory + "/tidy/SKILL.md", content: "TIDY-BODY" }))
  await ctx.provider.transform((providers) => {
    providers.update("extra", (provider) => Object.assign(provider, { name: "Extra", activation: "enabled", package: "aisdk:@ai-sdk/openai-compatible", settings: { baseURL: "http://127.0.0.1:1/v1", apiKey: "k" } }))
    for (const id of ["small", "unwanted"]) providers.models.update("extra", id, (model) => { model.name = "A " + id })
  })
  await ctx.model.transform((models) => {
    models.update("extra", "small", (model) => { model.limit = { context: 5000, output: 500 } })
    models.remove("extra", "unwanted")
    for (const model of models.list("scripted")) model.headers = { "x-edited": "by-plugin" }
  })`)

const { same, v1 } = onBoth({
  files: { ".opencode/plugins/p.ts": PLUGIN },
  config: {
    agent: { helper: { description: "From the user" } },
    permission: { bash: { "echo no": "deny" } },
    command: { own: { template: "OWN $ARGUMENTS" } },
  },
})

test("`agent.transform` adds, removes and prefers agents, beneath the user's settings, as `agent.list` and `agent.get` show", async () => {
  const seen = await same(async (host) => {
    const { system, tools, calls } = await host.turn("go", [
      { tool: "shell", args: { command: "echo no", description: "d" } },
    ])
    const listed = await run(
      host,
      `const ids = (await ctx.agent.list()).data.map(({ id }) => id)
      const { mode, description, system } = (await ctx.agent.get({ agentID: "helper" })).data
      return [call.agent, ids.includes("explore"), mode, description, system]`,
    )
    return [host.marks()[0], system.includes("YOU-REVIEW"), "edit" in tools, calls[0].status, listed]
  })
  expect(seen).toEqual([true, true, false, "error", ["reviewer", false, "subagent", "From the user", "YOU-HELP"]])
})

test("`command.transform` adds commands that prompt and wait, and `command.list` names them", async () => {
  const seen = await same(async (host, marks) => {
    const { requests } = await host.command("shout", "quiet words", ["heard"])
    await host.until(() => marks().length)
    const listed = await run(host, "return (await ctx.command.list()).data")
    return [requests.map(({ user }) => user), marks(), listed.find(({ name }) => name === "shout")]
  })
  expect(seen).toEqual([[["QUIET WORDS"]], ["heard"], { name: "shout", description: "Shouts" }])
})

test("a command that sends nothing does not reach the model", async () => {
  const [marks, requests] = [v1.marks().length, v1.requests.length]
  await v1.command("note", "this").catch(() => {})
  expect([v1.marks().slice(marks), v1.requests.length]).toEqual([["noted this"], requests])
})

test("`session.command` runs a plugin's command and the user's", async () => {
  const code = `const { id: sessionID } = await ctx.session.create({ title: "commands" })
    for (const name of ["own", "note"]) { await ctx.session.command({ sessionID, name, text: "words" }); await ctx.session.wait({ sessionID }) }
    return (await ctx.session.context({ sessionID })).filter(({ type }) => type === "user").map(({ text }) => text)`
  expect(await same(async (host, marks) => [await run(host, code), marks()])).toEqual([["OWN words"], ["noted words"]])
})

test("`skill.transform` adds a skill that the model can load, and `skill.list` names it", async () => {
  const seen = await same(async (host) => {
    const { system, calls } = await host.turn("go", [{ tool: "skill", args: { id: "tidy" } }])
    const listed = await run(host, `return (await ctx.skill.list()).data.find(({ id }) => id === "tidy").description`)
    return [system.includes("Tidies"), calls[0].output.includes("TIDY-BODY"), listed]
  })
  expect(seen).toEqual([true, true, 'Tidies: "up"'])
})

test("`provider.transform` and `model.transform` take effect, as `provider.list`, `provider.get`, `model.list` and `model.default` show", async () => {
  const seen = await same(async (host) => [
    (await host.turn()).request.headers["x-edited"],
    await run(
      host,
      `const models = (await ctx.model.list()).data.filter(({ providerID }) => providerID === "extra")
      return [(await ctx.provider.list()).data.some(({ id }) => id === "extra"), (await ctx.provider.get({ providerID: "extra" })).data.name,
        models.map(({ name, limit }) => [name, limit]), (await ctx.model.default()).data.providerID]`,
    ),
  ])
  expect(seen).toEqual(["by-plugin", [true, "Extra", [["A small", { context: 5000, output: 500 }]], "scripted"]])
})

test("`storage.get`, `storage.set`, `storage.remove` and `storage.scan` keep values in key order", async () => {
  const code = `for (const key of ["a/é", "a/Z", "a/b", "a/" + "x".repeat(400), "a/gone", "b"]) await ctx.storage.set(key, { length: key.length })
    await ctx.storage.remove("a/gone")
    const first = await ctx.storage.scan({ prefix: "a/", limit: 2 })
    const rest = await ctx.storage.scan({ prefix: "a/", after: first.next })
    return [first, rest.entries.map(({ value }) => value.length), rest.next, await ctx.storage.get("b"), await ctx.storage.get("a/gone")]`
  const entries = ["a/Z", "a/b"].map((key) => ({ key, value: { length: 3 } }))
  expect(await same((host) => run(host, code))).toEqual([{ entries, next: "a/b" }, [402, 3], null, { length: 1 }, null])
})

test("`plugin.list` names the plugins, and `location` is the project", async () => {
  const code = `const own = (await ctx.plugin.list()).data.filter(({ source }) => source.type === "local")
    return [own.map(({ id, state }) => [id, state.status]), ctx.location.directory, ctx.location.project.directory, ctx.options]`
  expect(await same((host) => run(host, code))).toEqual([
    [
      ["fixture", "active"],
      ["runner", "active"],
    ],
    "<project>",
    "<project>",
    {},
  ])
})

test("any other method throws an error that names the plugin and the method", async () => {
  await expect(run(v1, "await ctx.vcs.branch.list()")).rejects.toThrow(
    ".opencode/plugins/runner.ts (runner): ctx.vcs.branch.list is not available on OpenCode 1",
  )
})

test("a transform after the start is reported", async () => {
  await run(v1, `await ctx.agent.transform((agents) => agents.update("late", () => {}))`)
  expect(await logged(v1, "reads them only at start")).toContain("runner.ts")
})
