import type { Places } from "./files/places.ts"
import type { Policy } from "./policy.ts"
import { keepWithin } from "./shell/limits.ts"
import type { Node } from "./shell/walk.ts"

export interface Finding {
  rule: string
  /** The path, statement or words that broke the rule. */
  subject: string
  /** The command that did it, after each command that wraps it. */
  commands: (readonly string[])[]
}

/** What all the shells of one check share. */
export class Inspection {
  readonly policy: Policy
  readonly places: Places
  readonly findings: Finding[] = []
  /** Files that the command writes, by absolute path. */
  readonly written = new Map<string, string>()
  /** For each `>(…)`, what runs its script on the text that is written to it. */
  readonly readers = new Map<string, (text: string) => void>()
  /** Links that the command makes, each with its target. */
  readonly links = new Map<string, string>()
  /** Folders that the command makes. */
  readonly made = new Set<string>()
  /** Paths that the command tests for, so that it is taken to know whether they exist. */
  readonly tested = new Set<string>()
  readonly functions = new Map<string, Node>()
  readonly activeFunctions = new Set<string>()
  readonly #running: (readonly string[] | undefined)[] = []
  #steps = 0
  #expanded = 0

  constructor(policy: Policy, places: Places) {
    this.policy = policy
    this.places = places
  }

  report(rule: string, subject: string): void {
    this.findings.push({ rule, subject, commands: this.#running.filter((words) => words !== undefined) })
  }

  /** Runs `job` one level deeper, as part of the command `words` if there is one. */
  within<Result>(words: readonly string[] | undefined, job: () => Result): Result {
    keepWithin("nesting", this.#running.push(words))
    try {
      return job()
    } finally {
      this.#running.pop()
    }
  }

  countSteps(steps = 1): void {
    keepWithin("steps", (this.#steps += steps))
  }

  countExpanded(characters: number): void {
    keepWithin("expanded", (this.#expanded += characters))
  }

  /** The name under which `<(…)` offers its output, or `>(…)` takes its input. */
  pipeFile(output: string): string {
    const file = `/dev/fd/${63 + this.written.size}`
    this.written.set(file, output)
    return file
  }
}
