import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { COMMANDS } from "../../src/cli/commands.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { computer } from "../support/computer.ts"
import { lacks } from "../support/programs.ts"

const scripts = new Map<string, string>()

function scriptFor(shell: string): string {
  const bin = path.join(packageRoot, "bin.cjs")
  if (!scripts.has(shell))
    scripts.set(shell, execFileSync(process.execPath, [bin, "completions", shell], { encoding: "utf8" }))
  return scripts.get(shell)!
}

const linesOf = (text: string) => text.split("\n").filter(Boolean)
const inShell = (shell: string, code: string) =>
  linesOf(execFileSync(shell, ["-c", `${scriptFor(shell)}\n${code}`], { encoding: "utf8" }))

/** The words that zsh puts on the line when asked to insert every match. */
function inZsh(line: string, install = "compinit -u -D; source ~/functions/_plugspan"): string[] {
  const { home, env, directory } = computer({ "~/functions/_plugspan": scriptFor("zsh"), "notes.txt": "" })
  const driver = path.join(import.meta.dirname, "fixtures/complete.zsh")
  const result = path.join(home, "result")
  execFileSync("zsh", ["-f", driver, install, line, result], { env, cwd: directory, timeout: 120_000 })
  return fs
    .readFileSync(result, "utf8")
    .trim()
    .split(" ")
    .slice(line.split(" ").length - 1)
}

const OFFERS: Record<string, (line: string) => string[]> = {
  bash(line) {
    const words = line.split(" ")
    const quoted = words.map((word) => `"${word}"`).join(" ")
    return inShell(
      "bash",
      `COMP_WORDS=(${quoted}); COMP_CWORD=${words.length - 1}; _plugspan; printf '%s\\n' "\${COMPREPLY[@]}"`,
    )
  },
  zsh: inZsh,
  fish: (line) => inShell("fish", `complete -C "${line}"`).map((offer) => offer.split("\t")[0]),
}

test.for(Object.keys(OFFERS))("%s completes commands, options and their values", (shell, { skip }) => {
  skip(lacks(shell))
  const offers = (line: string) => OFFERS[shell](line).sort()
  expect(offers("plugspan ")).toEqual(expect.arrayContaining(Object.keys(COMMANDS)))
  expect(offers("plugspan lint src --sa")[0]).toBe("--sarif")
  expect(offers("plugspan new --template ")).toEqual(["event", "guard", "tool"])
  expect(offers("plugspan completions ")).toEqual(["bash", "fish", "zsh"])
})

test.skipIf(lacks("zsh"))("zsh also loads the script from its fpath, and completes files", () => {
  const fromPath = "fpath=(~/functions $fpath); compinit -u -D"
  expect(inZsh("plugspan doc", fromPath)).toEqual(["doctor"])
  expect(inZsh("plugspan lint --json no", fromPath)).toEqual(["notes.txt"])
})

test.skipIf(lacks("zsh"))("zsh accepts the options of every command", () => {
  for (const name of Object.keys(COMMANDS)) expect(inZsh(`plugspan ${name} --`), name).toContain("--help")
})
