import { isSecretFile, withSlashes } from "../secrets/files.ts"
import { Places, realPath, resolvePath } from "./files/places.ts"
import { matchesShellPattern } from "./files/wildcards.ts"
import type { Finding } from "./inspection.ts"
import { familyOf, RULES } from "./rules/index.ts"
import { matchesException, parsePattern, type CommandPattern } from "./rules/patterns.ts"
import { LEAVE_TO_USER, type Rule } from "./rules/rule.ts"
import type { Settings } from "./settings.ts"
import { readable, wordsOf } from "./shell/text.ts"

export type Action = "allow" | "ask" | "block"
export type Decision = { verdict: "allow" } | { verdict: "ask" | "block"; rule: string; reason: string }

const LONGEST_SUBJECT = 200

/** The rules with a user's settings applied. Relative paths in the settings start at the project of `directory`. */
export class Policy {
  readonly #rules = new Map<string, Rule & { action: Action }>()
  readonly #patterns = new Map<string, { rule: string; pattern: CommandPattern }[]>()
  readonly #exceptions: string[][]
  readonly #paths: Record<"disposable" | "secretFiles" | "publicFiles", string[]>

  constructor(settings: Partial<Settings> = {}, directory = ".") {
    const { action = "block", rules = {}, deny = [], allow = [] } = settings
    for (const rule of RULES) this.#add(rule, rules[rule.id] ?? rules[familyOf(rule.id)] ?? action)
    for (const [index, { command, reason, instead = LEAVE_TO_USER, action: own }] of deny.entries()) {
      const why = reason ? `breaks a rule of the user's, "${reason}"` : "is one that the user has ruled out"
      this.#add({ id: `deny.${index + 1}`, why, instead, commands: [command] }, own ?? action)
    }
    const places = new Places(directory)
    const withHome = (text: string): string => text.replace(/^~(?=\/|$)/, () => places.home)
    const absolute = (pattern: string): string => resolvePath(places.real.project, withHome(pattern))
    const anywhere = (pattern: string): string[] =>
      pattern.includes("/") ? [absolute(pattern), resolvePath(directory, withHome(pattern))] : [`*/${pattern}`]
    this.#exceptions = allow.map((command) => wordsOf(command).map(withHome))
    this.#paths = {
      disposable: settings.disposable?.map((folder) => realPath(absolute(folder))) ?? [],
      secretFiles: settings.secretFiles?.flatMap(anywhere) ?? [],
      publicFiles: settings.publicFiles?.flatMap(anywhere) ?? [],
    }
  }

  #add(rule: Rule, action: Action): void {
    this.#rules.set(rule.id, { ...rule, action })
    for (const pattern of rule.commands?.map(parsePattern) ?? [])
      for (const program of pattern.programs)
        this.#patterns.set(program, [...this.patternsFor(program), { rule: rule.id, pattern }])
  }

  patternsFor(program: string): { rule: string; pattern: CommandPattern }[] {
    return this.#patterns.get(program) ?? []
  }

  isSecret(file: string): boolean {
    return (isSecretFile(file) || isListed(this.#paths.secretFiles, file)) && !isListed(this.#paths.publicFiles, file)
  }

  isDisposable(file: string): boolean {
    return isListed(this.#paths.disposable, file)
  }

  excepts(words: readonly string[]): boolean {
    return this.#exceptions.some((exception) => matchesException(exception, words))
  }

  get mayAsk(): boolean {
    return [...this.#rules.values()].some(({ action }) => action === "ask")
  }

  #actionFor(rule: string): Action {
    return this.#rules.get(rule)?.action ?? "block"
  }

  /** The strictest action among the findings. A question lists all that the user would be agreeing to. */
  decide(findings: Finding[]): Decision {
    const open = findings.filter(({ commands }) => !commands.some((words) => this.excepts(words)))
    const blocked = open.find(({ rule }) => this.#actionFor(rule) === "block")
    if (blocked) return { verdict: "block", rule: blocked.rule, reason: this.#reasonFor(blocked) }
    const asked = open.filter(({ rule }) => this.#actionFor(rule) === "ask")
    if (!asked[0]) return { verdict: "allow" }
    return {
      verdict: "ask",
      rule: asked[0].rule,
      reason: [...new Set(asked.map((finding) => this.#reasonFor(finding)))].join("\n"),
    }
  }

  #reasonFor({ rule, subject }: Finding): string {
    const { why, instead } = this.#rules.get(rule) ?? { why: "breaks a rule", instead: LEAVE_TO_USER }
    const shown = readable(subject.slice(0, LONGEST_SUBJECT)) + (subject.length > LONGEST_SUBJECT ? "…" : "")
    return `It ${why}${shown && `: ${shown}`}. ${instead}`
  }
}

/** A listed folder stands for all that is in it. */
function isListed(patterns: string[], path: string): boolean {
  const file = withSlashes(path)
  return patterns.some((pattern) => matchesShellPattern(pattern, file) || matchesShellPattern(`${pattern}/*`, file))
}
