import { expect, test } from "vitest"
import { v1Plugin } from "../support/hosts.ts"
import { onBoth } from "./compare.ts"

const PLUGIN = v1Plugin(`
  config: async (config) => {
    config.provider.scripted.models.other = {}
    config.agent.poet = { prompt: "POET-PROMPT", mode: "primary" }
    config.agent.scout = { prompt: "SCOUT-PROMPT", mode: "subagent" }
    Object.assign(config.command, {
      fill: { description: "Fills in", template: "one=$1 rest=$2 all=$ARGUMENTS shell=!\`printf %s-%s ran $1; exit 3\`" },
      bare: { template: "Just this" },
      attach: { template: "Look at @notes.txt, not at me@example.com" },
      poem: { template: "Rhyme", agent: "poet", model: "scripted/other" },
      scout: { description: "Scouts", template: "SCOUTING $ARGUMENTS", agent: "scout" },
      stop: { template: "Never sent" },
    })
    config.command.changed.template = "The plugin's text"
  },
  "command.execute.before": async (input, { parts }) => {
    mark([input.command, input.arguments, parts.map((part) => part.type)])
    if (input.command === "stop") throw new Error("handled")
    if (input.arguments === "edit") parts[0].text += " EDITED"
  },
  event: async ({ event: { type, properties } }) => {
    if (type === "command.executed") mark([type, properties.name, properties.arguments, properties.messageID.slice(0, 4)])
  },
  tool: {
    list: tool({ description: "Lists", args: {}, execute: async () => (mark((await ctx.client.command.list()).data), "ok") }),
    relay: tool({ description: "Relays", args: {}, async execute() {
      const { data: { id } } = await ctx.client.session.create({ body: { title: "other" } })
      const { data } = await ctx.client.session.command({ path: { id }, body: { command: "bare", arguments: "RELAYED" } })
      return data.parts.find((part) => part.type === "text").text
    } }),
  },`)

const { same, v2 } = onBoth({
  config: { command: { changed: { template: "The user's text" } } },
  files: {
    ".opencode/plugins/p.ts": PLUGIN,
    ".opencode/commands/git/mine.md": "---\ndescription: Mine\n---\nMine: $ARGUMENTS\n",
    "notes.txt": "NOTES-BODY",
  },
})

const said = (name: string, args = "") => same(async (host) => (await host.command(name, args)).request.user)

test("a command fills in its template", async () => {
  expect(await said("fill", `a "b c" d`)).toEqual([`one=a rest=b c d all=a "b c" d shell=ran-a`])
  expect(await said("bare", "and more")).toEqual(["Just this\n\nand more"])
  expect(await said("changed")).toEqual(["The plugin's text"])
})

test("a command attaches the files it mentions", async () => {
  expect(
    await same(async (host) => JSON.stringify((await host.command("attach")).request.body).includes("NOTES-BODY")),
  ).toBe(true)
})

test("a command chooses its agent and model", async () => {
  const seen = await same(async (host) => {
    const { system, request } = await host.command("poem")
    return [system.startsWith("POET-PROMPT"), request.body.model]
  })
  expect(seen).toEqual([true, "other"])
})

test("a subagent's command runs in a child session, whose answer the parent gets", async () => {
  const seen = await same(async (host, marks) => {
    const { session, requests, request } = await host.command("scout", "ahead", [], {
      scripts: { SCOUTING: ["ALL-CLEAR"] },
    })
    const child = requests.find(({ system }) => system.startsWith("SCOUT-PROMPT"))!
    const parent = child.headers["x-opencode-parent-session-id"]
    return [
      marks().find(([name]) => name === "scout"),
      child.user,
      parent === session,
      JSON.stringify(request.body).includes("ALL-CLEAR"),
    ]
  })
  expect(seen).toEqual([["scout", "ahead", ["subtask"]], ["SCOUTING ahead"], true, true])
})

test("`command.execute.before` edits the user's own command, and `command.executed` follows", async () => {
  const seen = await same(async (host, marks) => {
    const { request } = await host.command("git/mine", "edit")
    const own = () => marks().filter((mark) => mark.includes("git/mine"))
    await host.until(() => own().length === 2)
    return [request.user, own()]
  })
  expect(seen).toEqual([
    ["Mine: edit EDITED"],
    [
      ["git/mine", "edit", ["text"]],
      ["command.executed", "git/mine", "edit", "msg_"],
    ],
  ])
})

test("a throw in `command.execute.before` stops the command", async () => {
  const seen = await same(async (host) => {
    const failed = Boolean((await host.command("stop")).error)
    return [failed, JSON.stringify(host.requests).includes("Never sent")]
  })
  expect(seen).toEqual([true, false])
})

test("`command.list` and `session.command` work", async () => {
  const seen = await same(async (host, marks) => {
    await host.call("list")
    const fill = marks()
      .flat()
      .find((command) => command?.name === "fill")
    const { output } = await host.call("relay", {}, { scripts: { RELAYED: ["relayed answer"] } })
    return [fill.description, fill.hints, fill.source, output]
  })
  expect(seen).toEqual(["Fills in", ["$1", "$2", "$ARGUMENTS"], "command", "relayed answer"])
})

test("a command file that is edited or added while OpenCode 2 runs is followed", async () => {
  v2.write({ ".opencode/commands/git/mine.md": "New text", ".opencode/commands/late.md": "Late" })
  expect((await v2.command("git/mine")).request.user).toEqual(["New text"])
  await v2.until(async () => (await v2.command("late", "edit")).requests[0]?.user[0].endsWith("EDITED"))
})
