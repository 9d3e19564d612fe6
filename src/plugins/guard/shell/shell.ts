import path from "node:path"
import { parse, type ParsedScript } from "unbash"
import { isSecretName } from "../../secrets/shapes.ts"
import { resolvePath } from "../files/places.ts"
import type { Inspection } from "../inspection.ts"
import { runProgram } from "../programs/index.ts"
import { keepWithin, Unreadable } from "./limits.ts"
import { SECRET, UNKNOWN, UNSET, UNSET_TEMPORARY } from "./text.ts"
import { runStatements, walk } from "./walk.ts"

export type Machine = "local" | "remote" | "container"
type Changes = Partial<Pick<Shell, "cwd" | "machine" | "positional" | "background" | "otherValues" | "traces">>

/** What a shell sets itself when the environment lacks it. */
const DEFAULTS = new Map([
  ["SHELL", "/bin/sh"],
  ["BASH", "/bin/bash"],
  ["PATH", "/usr/local/bin:/usr/bin:/bin"],
  ["IFS", " "],
])
/** It sets these too, and their values do not matter. */
const OWN_VARIABLE =
  /^(?:[$!?#]|S?RANDOM|BASHPID|PPID|E?UID|(?:EPOCH)?SECONDS|LINENO|SHLVL|HOSTNAME|(?:OS|HOST|MACH)TYPE|BASH_VERSION)$/
const NAMES_TEMPORARY = /^(?:TMPDIR|TMP|TEMP|RUNNER_TEMP)$/

/** One shell process, followed without running anything. Methods that run something return what it would print. */
export class Shell {
  readonly inspection: Inspection
  cwd: string
  /** Where else the shell may be, if its last `cd` failed or was skipped. */
  otherFolders: readonly string[] = []
  machine: Machine = "local"
  /** `$0`, then the arguments. */
  positional: string[] = ["sh"]
  background = false
  stopsOnError = false
  /** After `set -x`, the shell prints each assignment. */
  traces = false
  /** After `set -u`, or a test for an empty value, a command is taken not to go on with one. */
  stopsOnUnset = false
  /** In a container, its folders that are the host's. */
  mounts: [inside: string, onHost: string][] = []
  /** How many `exit` and `return` commands have been passed. */
  exits = 0
  /** What a variable holds that no command has set: nothing, until a file is sourced. */
  sourced?: "script" | "secrets"
  /** Whether the current command runs only under a condition. */
  isConditional = false
  /** What variables still hold if the branch that set them was not taken. */
  otherValues: readonly [name: string, values: string[]][] = []
  readonly #parent?: Shell
  readonly #variables = new Map<string, string[]>()

  constructor(inspection: Inspection, cwd: string, parent?: Shell) {
    this.inspection = inspection
    this.cwd = cwd
    this.#parent = parent
  }

  fork(changes?: Changes): Shell {
    return Object.assign(new Shell(this.inspection, this.cwd, this), this, changes)
  }

  run(source: string, stdin = ""): string {
    keepWithin("length", source.length)
    this.inspection.countExpanded(source.length)
    return this.runScript(parse(source), stdin)
  }

  /** Runs text that may just as well be something other than a shell script. */
  runIfScript(source: string): string | undefined {
    try {
      return this.run(source)
    } catch (error) {
      if (!(error instanceof Unreadable) || error.rule !== "shell.syntax") throw error
      return undefined
    }
  }

  runScript(script: ParsedScript, stdin: string): string {
    if (script.errors?.[0]) throw new Unreadable("shell.syntax", script.errors[0].message)
    return this.inspection.within(undefined, () => runStatements(script.commands, this, stdin))
  }

  call(words: readonly string[], stdin = ""): string {
    this.inspection.countSteps()
    const [program, ...args] = words.slice(words.findIndex((word) => word !== UNSET))
    if (program === undefined) return ""
    return this.inspection.within(
      words,
      () => this.#callFunction(program, args, stdin) ?? runProgram(program, args, stdin, this),
    )
  }

  #callFunction(name: string, args: string[], stdin: string): string | undefined {
    const { functions, activeFunctions } = this.inspection
    const body = functions.get(name)
    if (!body) return undefined
    if (activeFunctions.has(name)) return void (this.background && this.inspection.report("system.processes", name))
    const outer = this.positional
    this.positional = [outer[0] ?? "", ...args]
    activeFunctions.add(name)
    const output = walk(body, this, stdin)
    activeFunctions.delete(name)
    this.positional = outer
    return output
  }

  assign(name: string, values: string[]): void {
    this.#variables.set(name, values)
  }

  /** A variable's values: one, unless it is an array. */
  variable(name: string, fallback?: string[]): string[] {
    if (name === "PWD") return [this.cwd]
    if (name === "@" || name === "*") return this.positional.slice(1)
    if (/^\d+$/.test(name)) return [this.positional[Number(name)] ?? UNSET]
    return this.#assigned(name) ?? fallback ?? [this.#inherited(name)]
  }

  #assigned(name: string): string[] | undefined {
    return this.#variables.get(name) ?? (this.#parent ? this.#parent.#assigned(name) : undefined)
  }

  #inherited(name: string): string {
    if (name === "HOME") return this.inspection.places.home
    if (OWN_VARIABLE.test(name)) return "1"
    if (this.sourced === "secrets" && (isSecretName(name) || /_UR[LI]$/.test(name))) return SECRET
    const value = process.env[name]
    if (value === undefined && NAMES_TEMPORARY.test(name)) return UNSET_TEMPORARY
    if (value === undefined) return DEFAULTS.get(name) ?? (this.sourced ? UNKNOWN : UNSET)
    // A refusal quotes the expanded command, which must not show the model a credential.
    return !value.startsWith("/") && (isSecretName(name) || value.includes("://")) ? UNKNOWN : value
  }

  homeOf(user: string): string {
    if (user === "+" || user === "-") return this.variable(user === "+" ? "PWD" : "OLDPWD").join("")
    const home = this.variable("HOME").join("")
    if (user === "") return home
    return user === "root" ? "/root" : `${home === "/root" ? "/home" : path.posix.dirname(home)}/${user}`
  }

  /** Runs `job`, in which reading a secret file only fills variables. */
  loadingSecrets<Result>(job: () => Result): Result {
    const { findings } = this.inspection
    const start = findings.length
    const result = job()
    for (const finding of findings.splice(start)) {
      if (finding.rule === "secret.read") this.sourced = "secrets"
      else findings.push(finding)
    }
    return result
  }

  resolve(file: string): string {
    return resolvePath(this.cwd, file)
  }

  /** The content of a file, as far as the command itself wrote it. */
  read(file: string): string {
    const { written } = this.inspection
    return (written.size > 0 ? written.get(this.resolve(file)) : undefined) ?? UNKNOWN
  }

  write(file: string, text: string, appends = false): void {
    if (file === "/dev/null") return
    this.inspection.countExpanded(text.length)
    this.inspection.readers.get(file)?.(text)
    this.inspection.written.set(this.resolve(file), appends ? `${this.read(file)}\n${text}` : text)
  }
}
