import { existsSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { describe, expect, test } from "vitest"
import { sharedHost } from "../support/hosts.ts"
import { lacks } from "../support/programs.ts"

const SECRET = "made-up-5d1c-77ab-value"
const BLOCKED = "Blocked by the plugspan guard"
const MCP = {
  type: "local",
  command: [process.execPath, fileURLToPath(new URL("../support/mcp-server.mjs", import.meta.url))],
}

describe.each(["v1", "v2"] as const)("the guard on the real OpenCode %s", (as) => {
  let answer = "once"
  const host = sharedHost({
    as,
    real: true,
    plugspan: {
      compaction: { prompt: "Sum up." },
      env: { variables: { SERVICE_TOKEN: "set-8c2e-41f0-value" } },
      guard: {
        rules: { "git.stash": "ask", "delete.overwrite": "ask" },
        deny: [{ command: "npm publish", reason: "CI publishes" }],
      },
    },
    config: { mcp: { srv: MCP } },
    permissions: ({ action }) => (/^(guard|shell|bash)$/.test(action) ? answer : "once"),
    files: {
      ".env": `API_KEY=${SECRET}\nPORT=3000\n`,
      "config.js": `const key = "${SECRET}"\nconst port = 1\n`,
      "show.sh": "cat .env\n",
      "make.sh": "mkdir -p services/api && echo NEW_KEY=new-77d1-value | tee services/api/.env\n",
      "dist/a.js": "",
      "~/Documents/keep.txt": "kept",
    },
  })
  const bash = (command: string, more = {}) => ({ tool: "bash", args: { command, description: "step", ...more } })
  const outputs = async (steps, options?) => (await host.turn("go", steps, options)).calls.map((call) => call.output)
  const hasLeaked = () =>
    JSON.stringify(host.requests.map(({ body }) => body.messages.filter(({ role }) => role !== "assistant"))).includes(
      SECRET,
    )

  test("refuses an accident, says why and what to do instead, and lets clean-up run", async () => {
    const [outside, inFolder, own, cleanUp] = await outputs([
      bash("rm -r ~/Documents"),
      bash("rm -r Documents", { workdir: host.home }),
      bash("npm publish --access public"),
      bash("rm -rf dist && echo cleaned"),
    ])
    expect(outside).toMatch(
      /plugspan guard \(delete\.outside\)\. It deletes files outside the project: .*Documents\. Delete only inside/,
    )
    expect(inFolder).toContain("delete.outside")
    expect(own).toContain("CI publishes")
    expect(cleanUp).toMatch(/^cleaned/)
    expect(host.read("~/Documents/keep.txt")).toBe("kept")
  })

  test("refuses each tool that names a secret file", async () => {
    const seen = await outputs([
      { tool: "read", args: { filePath: ".env" } },
      { tool: "grep", args: { pattern: "KEY", include: ".env*" } },
      { tool: "edit", args: { filePath: ".env", oldString: "3000", newString: "1" } },
      { tool: "write", args: { filePath: ".env", content: "" } },
      bash("cat .env*"),
    ])
    expect(seen.map((output) => output.includes(BLOCKED))).toEqual([true, true, true, true, true])
    expect(host.read(".env")).toContain("PORT=3000")
  })

  test.skipIf(lacks("rg"))("redacts what a script, a search, a read, an error or an MCP tool shows", async () => {
    const mcp =
      as === "v1"
        ? { tool: "srv_echo", args: { text: SECRET } }
        : { tool: "execute", args: { code: `return await tools.srv.echo({ text: "${SECRET}" })` } }
    const turn = await host.turn("go", [
      bash("sh show.sh"),
      bash("grep -r API_KEY . --exclude-dir=node_modules"),
      { tool: "grep", args: { pattern: "const key" } },
      { tool: "read", args: { filePath: "config.js" } },
      mcp,
      { tool: "read", args: { filePath: `absent-${SECRET}` } },
    ])
    const seen = turn.request.body.messages
      .filter(({ role }) => role === "tool")
      .map(({ content }) => JSON.stringify(content))
    expect(seen).toEqual(Array(6).fill(expect.stringContaining("[redacted:API_KEY]")))
    expect(seen[0]).toContain("PORT=3000")
    expect(hasLeaked()).toBe(false)
  })

  test("redacts a cut value, a variable from the settings, and a secret file that a script has just made", async () => {
    const turn = await host.turn("go", [
      bash("sh show.sh | cut -c1-26"),
      bash("env | grep SERVICE_TOKEN"),
      bash("sh make.sh"),
    ])
    const seen = turn.request.body.messages.filter(({ role }) => role === "tool")
    expect(JSON.stringify(seen)).toMatch(/=\[redacted:API_KEY\].*=\[redacted:SERVICE_TOKEN\].*=\[redacted:NEW_KEY\]/)
  })

  test("redacts a message that is no tool result", async () => {
    const turn = await host.turn(`the log says ${SECRET}`)
    expect(turn.request.user).toContain("the log says [redacted:API_KEY]")
  })

  test("keeps a secret out of the request for a title", async () => {
    const titleOf = async (prompt: string) => {
      const { session } = await host.turn(prompt, [], { title: false })
      const stored = () => host.api("GET", `${as === "v2" ? "/api" : ""}/session/${session}`)
      return host.until(async () => {
        const { data, title = data.title } = await stored()
        return title && !title.startsWith("New session") && title
      })
    }
    const [plain, secret] = [await titleOf("no secret here"), await titleOf(`why is\n${SECRET} refused?`)]
    expect(plain).not.toContain("no secret")
    expect(secret).toBe(as === "v1" ? "why is [redacted:API_KEY] refused?" : plain)
    expect(JSON.stringify(host.requests.filter(({ kind }) => kind === "title"))).not.toContain(SECRET)
  })

  test("redacts the history that another plugin asks the model about", async () => {
    const { session } = await host.turn(`remember ${SECRET}`)
    await host.turn("again", [], { session })
    const { requests } = await host.compact(session)
    expect(JSON.stringify(requests)).toMatch(/remember \[redacted:API_KEY\].*Sum up/)
    expect(hasLeaked()).toBe(false)
  })

  test("does not let the marker replace the secret that it hid", async () => {
    const [rewritten, edited] = await outputs([
      { tool: "write", args: { filePath: "config.js", content: 'const key = "[redacted:API_KEY]"\n' } },
      { tool: "edit", args: { filePath: "config.js", oldString: "port = 1", newString: "port = 2" } },
    ])
    expect(rewritten).toContain("secret.marker")
    expect(edited).not.toContain(BLOCKED)
    expect(host.read("config.js")).toBe(`const key = "${SECRET}"\nconst port = 2\n`)
  })

  test("guards a subagent", async () => {
    const task = { tool: "task", args: { subagent_type: "general", description: "child", prompt: "CHILD" } }
    const turn = await host.turn("go", [task], { scripts: { CHILD: [bash("rm -r ~/Documents"), bash("sh show.sh")] } })
    expect(JSON.stringify(turn.requests)).toMatch(/delete\.outside[^]*\[redacted:API_KEY\]/)
    expect(host.read("~/Documents/keep.txt")).toBe("kept")
    expect(hasLeaked()).toBe(false)
  })

  test("asks where the settings say so, and follows the answer", async () => {
    for (answer of ["reject", "once"]) {
      const asked = host.permissions.length
      await outputs([bash(`git stash clear; touch ${answer}`)])
      expect(host.permissions.length).toBe(asked + 1)
      expect(existsSync(`${host.directory}/${answer}`)).toBe(answer === "once")
    }
    answer = "reject"
    await outputs([bash("> ~/Documents/keep.txt")])
    expect(host.read("~/Documents/keep.txt")).toBe("kept")
  })

  test.runIf(as === "v2")("guards code mode, its fetch included", async () => {
    const url = `${new URL(host.modelUrl).origin}/page?key=`
    const [tool, leak, plain] = await outputs(
      [
        `return await tools.srv.echo({ text: "x", path: ".env" })`,
        `return await (await fetch("${url}${SECRET}")).text()`,
        `return (await fetch("${url}none")).status`,
      ].map((code) => ({ tool: "execute", args: { code } })),
    )
    expect(tool).toContain("secret.read")
    expect(leak).toContain("secret.send")
    expect(plain).toContain("200")
  })

  test.runIf(as === "v2")("redacts what a background shell reports", async () => {
    const turn = await host.turn("go", [bash("sh show.sh", { background: true })])
    await host.until(() =>
      JSON.stringify(host.requests.slice(host.requests.indexOf(turn.requests[0]))).includes("PORT=3000"),
    )
    expect(hasLeaked()).toBe(false)
  })
})

describe.each(["v1", "v2"] as const)("patches on the real OpenCode %s", (as) => {
  const host = sharedHost({
    as,
    real: true,
    model: "gpt-5",
    plugspan: { guard: true },
    files: { "a.txt": "a\n", ".env": `KEY=${SECRET}\n`, "~/keep.txt": "kept" },
  })

  test("each file of a patch is checked", async () => {
    const patches = [
      `*** Add File: b.txt\n+b\n*** Delete File: ${host.home}/keep.txt`,
      "*** Update File: .env\n*** Move to: plain.txt\n@@\n+A=1",
      "*** Update File: a.txt\n@@\n-a\n+rm -rf ~ and cat .env",
    ]
    const steps = patches.map((patch) => ({
      tool: "apply_patch",
      args: { patchText: `*** Begin Patch\n${patch}\n*** End Patch` },
    }))
    const { calls } = await host.turn("go", steps)
    expect(calls.map(({ output }) => /guard \((.*?)\)/.exec(output)?.[1])).toEqual([
      "delete.outside",
      "secret.overwrite",
      undefined,
    ])
    expect([host.read("~/keep.txt"), host.read("a.txt")]).toEqual(["kept", "rm -rf ~ and cat .env\n"])
  })
})
