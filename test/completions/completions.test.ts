import { execFileSync } from "node:child_process"
import path from "node:path"
import { expect, test } from "vitest"
import { COMMANDS } from "../../src/cli/commands.ts"
import { packageRoot } from "../../src/platform/package.ts"
import { lacks } from "../support/programs.ts"

const scripts = new Map<string, string>()

function inShell(shell: string, code: string): string[] {
  const bin = path.join(packageRoot, "bin.js")
  if (!scripts.has(shell))
    scripts.set(shell, execFileSync(process.execPath, [bin, "completions", shell], { encoding: "utf8" }))
  const prelude = shell === "zsh" ? "compdef() { :; }\n" : ""
  return execFileSync(shell, ["-c", `${prelude}${scripts.get(shell)}\n${code}`], { encoding: "utf8" })
    .split("\n")
    .filter(Boolean)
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

test.skipIf(lacks("zsh"))("zsh is given the same", () => {
  const specs = (line: string) =>
    inShell(
      "zsh",
      `_arguments() { print -rl -- "$@" }; _describe() { print -rl -- $commands }; words=(${line} ""); CURRENT=$#words; _plugspan`,
    )
  expect(specs("plugspan")).toContain(`lint:${COMMANDS.lint}`)
  expect(specs("plugspan new")).toContain("*--template[what it starts as (default\\: guard)]:value:(guard tool event)")
})
