import fs from "node:fs"
import { beforeEach, describe, expect, test, vi } from "vitest"
import { onPath } from "../../src/platform/programs.ts"
import { analyzeFiles } from "../../src/plugins/tools/file-analyzer.ts"
import { gitStatus } from "../../src/plugins/tools/git-status.ts"
import { projectStats } from "../../src/plugins/tools/project-stats.ts"
import { git, sandbox } from "./support.ts"

function project(files, maxFiles = 50) {
  const box = sandbox(files)
  return { box, directory: box.directory, root: box.directory, maxFiles, signal: new AbortController().signal }
}
const namesOf = (result) => result.files.map((file) => file.path)

const INSTALLED = { rg: onPath("rg", process.env)[0], git: onPath("git", process.env)[0] }
const SEARCHERS = ["git", ...(INSTALLED.rg ? ["rg"] : [])]

/** Leaves only git on PATH, and ripgrep, if wanted, where OpenCode downloads it. */
function searchWith(program) {
  const box = sandbox({ "~/bin/.keep": "", "~/cache/opencode/bin/.keep": "" })
  fs.symlinkSync(INSTALLED.git, box.path("~/bin/git"))
  if (program === "rg") fs.symlinkSync(INSTALLED.rg, box.path("~/cache/opencode/bin/rg"))
  vi.stubEnv("PATH", box.path("~/bin")).stubEnv("XDG_CACHE_HOME", box.path("~/cache"))
  return () => void vi.unstubAllEnvs()
}

describe.each(SEARCHERS)("file-analyzer with %s", (program) => {
  beforeEach(() => searchWith(program))
  const FILES = {
    ".gitignore": "dist/\n*.gen.ts\n",
    ".env": "zebra=secret",
    ".github/ci.yml": "zebra",
    "a.gen.ts": "zebra",
    "b.js": "zebra",
    "dist/c.ts": "zebra",
    "image.ts": "\0zebra",
    "src/deep/d é.ts": "zebra",
    "src/e.ts": "zebra",
    "~/outside/f.ts": "zebra",
  }

  test.each([
    [undefined, [".github/ci.yml", "b.js", "src/deep/d é.ts", "src/e.ts"]],
    ["*.{ts,js}", ["b.js", "src/deep/d é.ts", "src/e.ts"]],
    ["src/*.ts", ["src/e.ts"]],
    ["./src/**/*.ts", ["src/deep/d é.ts", "src/e.ts"]],
    ["src/", ["src/deep/d é.ts", "src/e.ts"]],
    ["!*.ts", [".github/ci.yml", "b.js"]],
    ["dist/**", []],
    ["link/**", []],
    [".env", []],
  ])("with filePattern %s, it skips ignored, binary, secret and linked files", async (filePattern, names) => {
    const scope = project(FILES)
    fs.symlinkSync(scope.box.path("~/outside"), scope.box.path("link"))
    fs.symlinkSync(scope.box.path("~/outside/f.ts"), scope.box.path("link.ts"))
    expect(namesOf(await analyzeFiles({ pattern: "zebra", filePattern }, scope))).toEqual(names)
  })

  test("it respects .gitignore outside a repository too", async () => {
    const scope = project(FILES)
    fs.rmSync(scope.box.path(".git"), { recursive: true })
    expect(namesOf(await analyzeFiles({ pattern: "zebra", filePattern: "*.ts" }, scope))).toHaveLength(2)
  })

  test("it bounds its result and still counts everything", async () => {
    const scope = project({ a: "x\n".repeat(9), b: `x ${"long-word ".repeat(5000)}\n`.repeat(2), c: "x" }, 2)
    const result: any = await analyzeFiles({ pattern: "x" }, scope)
    expect(result).toMatchObject({ matches: 12, matchingFiles: 3, truncated: true })
    expect(result.files.map((file) => file.first.length)).toEqual([3, 2])
    expect(result.files[1].first[0].text).toMatch(/^x (long-word ){19}…$/)
  })

  test("patterns and names are never options or commands", async () => {
    const scope = project({ "-n\n$(x).txt": "--files; $(touch pwned)\r\n" })
    const result: any = await analyzeFiles({ pattern: "--files; \\$\\(touch pwned\\)$" }, scope)
    expect(result.files).toEqual([
      { path: "-n\n$(x).txt", matches: 1, first: [{ line: 1, text: "--files; $(touch pwned)" }] },
    ])
  })

  test("it names a bad pattern, and a glob that leaves the project", async () => {
    const scope = project(FILES)
    await expect(analyzeFiles({ pattern: "(" }, scope)).rejects.toThrow(
      program === "rg" ? "unclosed group" : "parenthesis",
    )
    for (const filePattern of ["../outside/*", `${scope.box.home}/outside/*`])
      await expect(analyzeFiles({ pattern: "z", filePattern }, scope)).rejects.toThrow("outside the project")
  })
})

describe.each(SEARCHERS)("project-stats with %s", (program) => {
  beforeEach(() => searchWith(program))
  const FILES = {
    ".gitignore": "dist",
    "a.ts": '\uFEFF// one\r\n\r\n/* two\r\n three */\r\nconst url = "http://x" // no\r\n  \r\nlast',
    "b.py": "# one\nx = 1\n",
    "empty.py": "",
    "a.test.ts": "t\n",
    "tests/c.py": "t\n",
    "dist/d.ts": "ignored\n",
    "logo.png": "\0",
  }

  test("it counts lines, comments and blanks by language", async () => {
    expect(await projectStats({}, project(FILES, 1))).toEqual({
      files: 4,
      lines: 10,
      comments: 4,
      blank: 2,
      languages: [
        { language: "TypeScript", files: 1, lines: 7, comments: 3, blank: 2 },
        { language: "Python", files: 2, lines: 2, comments: 1, blank: 0 },
        { language: "Other", files: 1, lines: 1, comments: 0, blank: 0 },
      ],
      largest: [{ path: "a.ts", lines: 7 }],
      skipped: { tests: 2, binaryOrLarge: 1 },
    })
  })

  test("it follows no link, and leaves out node_modules outside a repository", async () => {
    const scope = project({ a: "1\n", "node_modules/b": "1\n", "c/node_modules/d": "1\n", "~/e": "1\n" })
    fs.rmSync(scope.box.path(".git"), { recursive: true })
    fs.symlinkSync(scope.box.path("~/e"), scope.box.path("link"))
    expect(await projectStats({}, scope)).toMatchObject({ files: 1 })
  })

  test("it counts tests when asked", async () => {
    expect(await projectStats({ includeTests: true }, project(FILES))).toMatchObject({ files: 6, lines: 12 })
  })
})

describe("git-status", () => {
  function repository() {
    const scope = project({ "old name": "1\n2\n3\n", "src/gone.ts": "g", both: "b", clash: "0", ".gitignore": "dist" })
    const run = (...args) => git(scope.root, ...args)
    run("add", "-A")
    run("commit", "-m", "first")
    return { ...scope, run }
  }

  test("it groups the changes and compares with the upstream", async () => {
    const { run, ...scope } = repository()
    for (const branch of ["side", "main"]) {
      run("checkout", "-B", branch, "main")
      scope.box.write({ clash: branch })
      run("commit", "-am", branch)
    }
    run("branch", "--set-upstream-to=side")
    expect(() => run("merge", "side")).toThrow()
    run("mv", "old name", "2 né name")
    scope.box.write({ both: "staged" })
    run("add", "both")
    scope.box.write({ both: "and again", "new/*.ts": "", "dist/x": "" })
    fs.rmSync(scope.box.path("src"), { recursive: true })

    expect(await gitStatus({}, scope)).toMatchObject({
      branch: "main",
      upstream: "side",
      ahead: 1,
      behind: 1,
      clean: false,
      conflicted: ["clash"],
      staged: [
        { path: "2 né name", change: "renamed", from: "old name" },
        { path: "both", change: "modified" },
      ],
      unstaged: [
        { path: "both", change: "modified" },
        { path: "src/gone.ts", change: "deleted" },
      ],
      untracked: ["new/*.ts"],
    })
    expect(await gitStatus({ path: "src/gone.ts" }, scope)).toMatchObject({ counts: { staged: 0, unstaged: 1 } })
    expect(await gitStatus({}, { ...scope, maxFiles: 1 })).toMatchObject({ truncated: true, staged: [{}] })
  })

  test("it stays inside the project, and takes a path as a path", async () => {
    const scope = repository()
    expect(await gitStatus({ path: "src" }, scope)).toMatchObject({ clean: true })
    fs.symlinkSync(scope.box.home, scope.box.path("link"))
    for (const path of ["..", "link", "link/absent", "/"])
      await expect(gitStatus({ path }, scope)).rejects.toThrow("outside the project")
    for (const path of ["--help", ":/", "; touch pwned"])
      await expect(gitStatus({ path }, scope)).rejects.toThrow("does not exist")
  })
})

test.each([analyzeFiles, projectStats, gitStatus])("%o can be aborted", async (tool) => {
  const stop = new AbortController()
  const running = tool({ pattern: "x" } as any, { ...project({ a: "x" }), signal: stop.signal })
  stop.abort()
  await expect(running).rejects.toThrow("aborted")
})
