import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { describe, expect, test } from "vitest"
import { payloadOf } from "../../src/host/driver.ts"
import { hostForTest, sharedHost, v2Plugin } from "../support/hosts.ts"
import { BIN, git, jsonLines } from "./support.ts"

const SECRET = "canary-51d0c7e2b9f4"
const shell = (command) => ({ tool: "bash", args: { command, description: "step" } })

describe.each(["v1", "v2"] as const)("the built-ins on the real OpenCode %s", (as) => {
  const host = sharedHost({
    as,
    real: true,
    plugspan: {
      audit: true,
      guard: true,
      notify: { editToast: true, command: 'record "$PLUGSPAN_EVENT" "$PLUGSPAN_TITLE" "$PLUGSPAN_SESSION"' },
      env: {
        files: ["dev.conf", "absent.conf"],
        variables: { TOOLS: "${PROJECT_ROOT}/bin:${PATH}", GONE: null, N: 3 },
      },
      compaction: { text: "Ship on Friday.", files: ["PLAN.md"] },
      tools: true,
    },
    env: { GONE: "inherited" },
    config: {
      permission: {
        question: "allow",
        "project-stats": "ask",
        bash: { "*": "allow", "touch denied*": "deny", "touch asked*": "ask" },
      },
    },
    permissions: ({ resources }) => (resources.join().includes("-no") ? "reject" : "once"),
    programs: { "notify-send": "", record: "" },
    files: {
      ".env": `API_KEY=${SECRET}\n`,
      ".gitignore": "ignored.txt\n",
      "a.txt": "hello\nzebra\n",
      "ignored.txt": "zebra\n",
      "dev.conf": "\uFEFFGREETING=\"héllo ${USER_NAME:-you}\"\r\nRAW='${kept}'\r\n",
      "PLAN.md": `Step nine is next, with ${SECRET}.`,
      ".opencode/plugins/stop.ts": v2Plugin(`await ctx.tool?.hook("execute.before", (event) => {
        if (event.input?.command === "echo watched") globalThis.stoppedIn = event.sessionID
        if (/^echo (stopped|watched)$/.test(event.input?.command)) throw new Error("not-this-one")
      })
      await ctx.session?.hook("model.request", ({ sessionID }) => {
        const { execSync } = process.getBuiltinModule("node:child_process")
        if (globalThis.stoppedIn === sessionID) mark(execSync("grep -rh " + sessionID + " ~/.local/state/plugspan || :") + "")
      })
      await ctx.tool?.hook("execute.after", (event) => event.tool === "read" && new Promise((go) => setTimeout(go, 100)))
      await ctx.tool?.transform((tools) => tools.add({
        name: "inner", description: "For code mode", execute: async () => ({ content: "ran" }),
        input: { type: "object", properties: { command: { type: "string" } } },
      }))`),
    },
  })

  const logIn = (cwd, ...args) => {
    const env = { HOME: host.home, PATH: process.env.PATH }
    return jsonLines(execFileSync(process.execPath, [BIN, "log", "--json", ...args], { cwd, env }).toString())
  }
  const log = (...args) => logIn(host.directory, ...args)
  const logged = (session, count) =>
    host.until(() => {
      const lines = log("--session", session)
      return lines.length >= count && lines
    })
  const notices = (title) =>
    host.commands.filter((run) => run[0] === "notify-send" && run[3] === title).map((run) => run[4])

  test("audit logs each call once, with its outcome and no secret", async () => {
    const { session } = await host.turn("go", [
      shell(`echo ${SECRET}; exit 3`),
      { tool: "read", args: { path: "missing.txt" } },
      shell("echo stopped"),
      shell("touch denied"),
      { tool: "write", args: { path: ".env.local", content: "FRESH=not-known-before" } },
      { tool: "read", args: { path: ".env" } },
      shell("touch asked-no"),
    ])
    const lines = await logged(session, 7)
    expect(lines.map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
      "shell completed",
      "read error",
      "shell blocked",
      "shell blocked",
      "write completed",
      "read blocked",
      "shell blocked",
    ])
    expect(lines[0]).toMatchObject({ v: 1, session, agent: "build", exit: 3, durationMs: expect.any(Number) })
    expect(lines[0].input.command).toBe("echo [redacted:API_KEY]; exit 3")
    expect(Date.parse(lines[0].time)).toBeLessThanOrEqual(Date.now())
    expect(lines[2]).toMatchObject({ agent: "build", error: "not-this-one", input: { command: "echo stopped" } })
    expect(JSON.stringify(lines)).not.toContain("not-known-before")
    expect(git(host.directory, "status", "--porcelain", "-uall")).not.toContain("audit")
  })

  test("audit has logged another plugin's refusal before the model is told of it", async () => {
    await host.turn("go", [shell("echo watched")])
    expect(host.marks()).toEqual([expect.stringContaining('"outcome":"blocked"')])
  })

  test.runIf(as === "v2")("audit logs the calls inside code mode", async () => {
    const commands = `["one", "echo stopped", "git stash clear", "two"]`
    const code = `await Promise.allSettled(${commands}.map((command) => tools.inner({ command })))`
    const { session } = await host.turn("go", [{ tool: "execute", args: { code } }])
    const lines = await logged(session, 5)
    expect(lines.map(({ tool, outcome, input }) => [tool, outcome, input.command]).sort()).toEqual([
      ["execute", "completed", undefined],
      ["inner", "blocked", "echo stopped"],
      ["inner", "blocked", "git stash clear"],
      ["inner", "completed", "one"],
      ["inner", "completed", "two"],
    ])
    // Only a line that is written at the moment of the refusal has its text.
    expect(lines.find(({ input }) => input.command === "git stash clear").error).toContain("git.stash")
  })

  test("notify tells of a permission request and of a question", async () => {
    await host.turn("go", [shell("touch asked")], { title: "asks" })
    await host.until(() => notices("asks").includes("Finished"))
    expect(notices("asks").sort()).toEqual(["Finished", "Needs permission: shell touch asked"])

    const questions = [{ question: "Which one?", header: "Pick", options: [{ label: "A", description: "a" }] }]
    const turn = host.turn("go", [{ tool: "question", args: { questions } }], { title: "wonders" })
    await host.until(() => notices("wonders").length)
    const { sessionID } = payloadOf(host.events.findLast(({ type }) => type === "session.created"))
    await host.api("POST", as === "v1" ? `/session/${sessionID}/abort` : `/api/session/${sessionID}/interrupt`)
    await turn
    await host.turn("go", [], { title: "after" })
    await host.until(() => notices("after").length)
    expect(notices("wonders")).toEqual(["Has a question: Which one?"])
    expect(await logged(sessionID, 1)).toMatchObject([{ tool: "question", outcome: "error" }])
  })

  test.runIf(as === "v2")("notify tells once of a turn in another project, which has its own plugspan", async () => {
    host.write({ "~/other/file": "" })
    const location = { directory: `${host.home}/other` }
    const { data }: any = await host.api("POST", "/api/session", { title: "elsewhere", location })
    await host.turn("go", [shell("echo elsewhere")], { session: data.id })
    await host.turn("go", [], { title: "back" })
    await host.until(() => notices("back").length && notices("elsewhere").length)
    expect(notices("elsewhere")).toEqual(["Finished"])
    expect(log("--session", data.id)).toEqual([])
    expect(logIn(location.directory)).toMatchObject([{ input: { command: "echo elsewhere" } }])
  })

  test("notify tells of a turn's end once, and not of its subagent's", async () => {
    const title = `-u "$(touch pwned)" 'é' <b>`
    const task = { tool: "task", args: { subagent_type: "general", description: "child", prompt: "CHILD" } }
    const { session } = await host.turn("go", [task], { title, scripts: { CHILD: [shell("echo inner")] } })
    await host.turn("go", [{ error: "boom <&>" }], { title: "broken" })
    await host.until(() => notices("broken").length && host.commands.some((run) => run[1] === "failed"))
    expect(notices(title)).toEqual(["Finished"])
    expect(notices("broken")).toEqual([expect.stringMatching(/^Failed: .*boom &lt;&amp;&gt;/)])
    expect(host.commands).toContainEqual(["record", "finished", title, session])
    expect(JSON.stringify(host.commands)).not.toContain("child")
    expect(fs.existsSync(`${host.directory}/pwned`)).toBe(false)
    expect(log("--agent", "general")).toMatchObject([{ input: { command: "echo inner" }, outcome: "completed" }])
  })

  test("notify shows a toast for an edit", async () => {
    await host.call("write", { path: `${host.directory}/src/é.ts`, content: "x" })
    await host.until(() => host.toasts.some(({ message }) => message === "Edited src/é.ts"))
  })

  test("env sets, expands and removes variables, and follows its files", async () => {
    const print = () => host.call("bash", shell('echo "$GREETING|$RAW|$N|${GONE-unset}|$TOOLS"').args)
    const { output } = await print()
    expect(output).toContain(`héllo you|\${kept}|3|unset|${host.directory}/bin:/`)
    host.write({ "dev.conf": "GREETING=again" })
    expect((await print()).output).toContain("again||3")
  })

  test("compaction adds the text, the files and the files worked on", async () => {
    const { session } = await host.turn("go", [
      { tool: "read", args: { path: "a.txt" } },
      { tool: "write", args: { path: "made.txt", content: "x" } },
      { tool: "edit", args: { path: "nowhere.txt", oldString: "a", newString: "b" } },
    ])
    await host.turn("more", [], { session })
    const { requests } = await host.compact(session)
    const added = requests
      .flatMap(({ user }) => user)
      .join("\n")
      .split("must survive this compaction")[1]
    expect(added).toContain("Ship on Friday.\n\n### PLAN.md\nStep nine is next, with [redacted:API_KEY].")
    expect(added).toContain('- "made.txt" (changed)\n- "a.txt" (read)')
    expect(added).not.toContain('"nowhere.txt"')
  })

  test("the tools answer with structured results", async () => {
    const { calls, tools } = await host.turn("go", [
      { tool: "file-analyzer", args: { pattern: "zebra", filePattern: "*.txt" } },
      { tool: "project-stats" },
      { tool: "git-status", args: { path: "a.txt" } },
      { tool: "git-status", args: { path: ".." } },
      { tool: "file-analyzer", args: {} },
    ])
    const [found, stats, status] = calls.slice(0, 3).map(({ output }) => JSON.parse(output))
    expect(found.files).toEqual([{ path: "a.txt", matches: 1, first: [{ line: 2, text: "zebra" }] }])
    expect(stats.largest).toContainEqual({ path: "a.txt", lines: 2 })
    expect(status).toMatchObject({ branch: "main", untracked: ["a.txt"] })
    expect(calls[3]).toMatchObject({ status: "error", output: expect.stringContaining("outside the project") })
    expect(calls[4]).toMatchObject({ status: "error", output: expect.stringContaining("pattern") })
    expect(host.permissions.map(({ action }) => action).filter((action) => action.includes("-"))).toEqual([
      "project-stats",
    ])
    expect(tools["file-analyzer"].parameters.required).toEqual(["pattern"])
  })
})

test.each(["v1", "v2"] as const)(
  "on %s, a prompt replaces OpenCode's, and a log that fails stops nothing",
  async (as) => {
    const host = await hostForTest({
      as,
      real: true,
      plugspan: { compaction: { prompt: "HAIKU only." }, audit: { folder: "taken/log", kep: 3 } },
      files: { taken: "a file, not a folder" },
    })
    const { session, calls } = await host.turn("go", [shell("echo ran")])
    expect(calls[0].output).toContain("ran")
    await host.until(() =>
      ["cannot be written", "audit.kep"].every((text) => JSON.stringify(host.toasts).includes(text)),
    )

    await host.turn("more", [], { session })
    const { requests } = await host.compact(session)
    const asked = requests.map(({ user }) => user.join("\n"))
    expect(asked.filter((text) => text.includes("HAIKU only."))).toHaveLength(1)
    expect(asked.join()).not.toContain("## Objective")
  },
)
