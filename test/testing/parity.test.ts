import { beforeAll, describe, expect, test } from "vitest"
import { sharedHost } from "../support/hosts.ts"
import { lacks } from "../support/programs.ts"
import { CONFIG, FILES, PLUGINS, SCENARIOS } from "./scenarios.ts"

const LANDMARKS =
  /^(session\.(created|idle|error|compacted|execution\.\w+|step\.(ended|failed)|tool\.(called|success|failed)|text\.ended|compaction\.ended)|permission\.\w+|file\.edited)$/

// The real OpenCodes search with ripgrep.
const PLAYABLE = Object.entries(SCENARIOS).filter(([name]) => name !== "searching" || !lacks("rg"))

async function outcomeOf(host, play) {
  const before = { marks: host.marks().length, permissions: host.permissions.length }
  const { calls, text, error, requests, events } = await play(host)
  const outcome = {
    calls: calls.map(({ tool, status, output }) => ({ tool, status, output })),
    text,
    error,
    // A real OpenCode asks for the title beside the turn.
    titles: requests.filter(({ kind }) => kind === "title").length,
    requests: requests
      .filter(({ kind }) => kind !== "title")
      .map(({ kind, user, tools, body, headers }) => ({
        kind,
        tools: Object.keys(tools).sort(),
        extras: [...new Set(JSON.stringify(body).match(/[A-Z]+-(EXTRA|PROMPT)/g))].sort(),
        temperature: body.temperature,
        agent: headers["x-agent"],
        ...(!requests.some((request) => request.kind === "compaction") && { user }),
      })),
    // OpenCode 1 goes idle twice after an error.
    events: [...new Set(events.map(({ type }) => type).filter((type) => LANDMARKS.test(type)))],
    marks: host.marks().slice(before.marks),
    permissions: host.permissions.slice(before.permissions).map(({ action, resources }) => [action, resources]),
  }
  return JSON.parse(
    JSON.stringify(outcome)
      .replaceAll(host.home, "~")
      .replace(/ses_\w+/g, "ses"),
  )
}

describe.each([
  { as: "v1", api: "v1" },
  { as: "v1", api: "v2" },
  { as: "v2", api: "v1" },
  { as: "v2", api: "v2" },
] as const)("a $api plugin, standalone as $as and on the real $as", ({ as, api }) => {
  const options = {
    as,
    config: CONFIG,
    plugins: [[new URL(`fixtures/${api}-tag.ts`, import.meta.url), { tag: "given" }]],
    programs: { deploy: "deployed" },
    files: { ...FILES, ".opencode/plugins/p.ts": PLUGINS[api] },
    permissions: ({ resources }) => (resources.join().includes("rejected") ? "reject" : "once"),
  }
  const standalone = sharedHost(options)
  const real = sharedHost({ ...options, real: true })

  // A real OpenCode 2 connects its MCP servers in the background, and announces them in whichever turn is under way.
  beforeAll(() => as === "v1" || real.until(async () => (await real.turn()).system.includes("tools.local.echo")))

  test.each(PLAYABLE)("%s", async (_, { play, outputs = {} }) => {
    const outcome = await outcomeOf(standalone, play)
    expect(outcome).toEqual(await outcomeOf(real, play))
    for (const [index, output] of Object.entries(outputs)) expect(outcome.calls[index].output).toContain(output)
  })

  test("says how the plugin was loaded", () => {
    expect(standalone.plugins).toContainEqual({
      name: ".opencode/plugins/p.ts",
      api,
      status: as === api ? "native" : "bridged",
    })
  })

  test("loads a plugin by its path, with options, and fakes a program for it", async () => {
    for (const host of [standalone, real]) {
      expect((await host.call("tag")).output).toBe("given deployed")
      expect(host.commands).toEqual([["deploy", "to", "two words"]])
    }
  })

  test.runIf(api === "v1")("shows the same toasts", async () => {
    const shown = (host) =>
      host.toasts.map(({ message }) => message.replace(host.home, "~")).filter((message) => message.startsWith("~"))
    await real.until(() => shown(real).length >= 4)
    expect(shown(standalone)).toEqual(shown(real))
  })
})
