import { expect } from "vitest"
import { MARK, v2Plugin } from "../../support/hosts.ts"
import { type Proof, local, neverMarked, afterATurn, echoes, answers, v2Tool, proof } from "./builders.ts"

const listens = (id: string, body: string) =>
  v2Plugin(`void (async () => { for await (const event of ctx.event.subscribe()) { ${body} } })()`, id)
const guards = (id: string, test: string) =>
  v2Plugin(`await ctx.tool.hook("execute.before", (event) => { if (${test}) throw new Error("blocked") })`, id)
export const V2_CONFIG = { plugins: ["./lib/single.js"], permission: { "never-asks": "ask" } }

export const ON_V2: Proof[] = [
  proof(
    "plugin-shape",
    "a definition needs an id",
    `${MARK}export default { setup: () => mark("no id") }`,
    neverMarked("no id"),
  ),
  proof(
    "config-path",
    "a listed file is skipped",
    { "opencode.json": V2_CONFIG, "lib/single.js": v2Plugin('mark("single")', "single") },
    neverMarked("single"),
  ),
  proof(
    "skipped-file",
    "a folder beside the config is not scanned",
    { "plugins/beside.js": v2Plugin('mark("beside")', "beside") },
    neverMarked("beside"),
  ),
  proof(
    "duplicate-plugin",
    "a second id is skipped",
    { ...local("same-2", v2Plugin('mark("second")', "same")), ...local("same-1", v2Plugin("", "same")) },
    neverMarked("second"),
  ),
  proof(
    "startup-hang",
    "setup holds up later plugins",
    {
      ...local(
        "waits-1",
        v2Plugin(
          'try { for await (const _ of ctx.event.subscribe({ signal: AbortSignal.timeout(1500) })); } finally { mark("released") }',
          "waits",
        ),
      ),
      ...local("waits-2", v2Plugin('mark("later")', "later")),
    },
    (host) =>
      expect(host.marks().filter((mark) => mark === "released" || mark === "later")).toEqual(["released", "later"]),
  ),
  proof(
    "unknown-hook",
    "a promised hook is not called",
    v2Plugin('await ctx.session.hook("experimental.model.resolve", () => mark("promised"))', "promised"),
    neverMarked("promised"),
  ),
  proof("wrong-tool-name", "there is no bash tool", guards("bash", 'event.tool === "bash"'), echoes("named")),
  proof(
    "wrong-argument-name",
    "there is no filePath",
    {
      ...local("file-path", guards("path", 'event.tool === "read" && event.input.filePath?.endsWith(".txt")')),
      "a.txt": "let through",
    },
    answers("read", /let through/, { path: "a.txt" }),
  ),
  proof("unknown-field", "there are no args", guards("args", "event.args?.command"), echoes("field")),
  proof(
    "returned-value",
    "false blocks nothing",
    v2Plugin('await ctx.tool.hook("execute.before", () => false)', "false"),
    echoes("returned"),
  ),
  proof(
    "dead-event",
    "session.idle is not sent",
    listens("idle", 'if (event.type === "session.idle") mark("idle"); if (/succeeded/.test(event.type)) mark("ended")'),
    afterATurn("ended", "idle"),
  ),
  proof(
    "event-location",
    "the end of a turn has no location",
    listens(
      "location",
      'if (event.type === "session.execution.succeeded") mark(event.location ? "located" : "unlocated")',
    ),
    afterATurn("unlocated", "located"),
  ),
  proof(
    "tool-result",
    "a string is not a result",
    v2Tool("any-string", 'async () => "RESULT"'),
    answers("any-string", /^(?!.*RESULT$)/s),
  ),
  proof("tool-name", "execute is reserved", v2Tool("execute", 'async () => ({ content: "" })'), async (host) =>
    expect((await host.turn("hi")).tools.execute?.description).not.toBe("A tool"),
  ),
  proof(
    "unasked-tool",
    "an ask rule is passed over",
    v2Tool("never-asks", 'async () => ({ content: "ran" })'),
    async (host) => {
      expect((await host.call("never-asks")).output).toBe("ran")
      expect(host.permissions).toEqual([])
    },
  ),
]
