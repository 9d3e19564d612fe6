import type { Generation } from "../contract/plugins.ts"
import { findFiles } from "./files.ts"
import { type Finding, located } from "./finding.ts"
import type { Entry } from "./model/entries.ts"
import { survey } from "./model/survey.ts"
import type { Source } from "./rule.ts"
import { RULES } from "./rules/index.ts"
import { isSuppressed } from "./suppress.ts"

export type { Finding } from "./finding.ts"

export interface LintOptions {
  cwd?: string | undefined
  /** Also says what differs when plugins of the other generation run on this OpenCode. */
  as?: Generation | undefined
  /** The ids of rules to leave out. */
  ignore?: readonly string[] | undefined
  /** Writes the safe fixes to the files, and reports what is left. */
  fix?: boolean | undefined
}

export interface LintResult {
  findings: Finding[]
  /** How many files were read. */
  files: number
  plugins: { file: string; api: Generation | "both" }[]
  fixed: number
  /** The files that have findings, by path. */
  sources: Map<string, Source>
}

/** One fix can uncover another, as a renamed hook does its body. */
const MAX_FIX_ROUNDS = 5

function described({ module, plugins, origin }: Entry): LintResult["plugins"] {
  const api = origin === "tools" ? "v1" : plugins[0]?.api
  return api
    ? [{ file: module.path, api: plugins.some((plugin) => plugin.dual || plugin.api !== api) ? "both" : api }]
    : []
}

async function check(
  paths: readonly string[],
  { cwd = process.cwd(), as, ignore = [] }: LintOptions,
): Promise<LintResult> {
  const { files, named } = findFiles(paths, cwd)
  if (files.length === 0) throw new Error(`there is no source, config or package.json in ${paths.join(", ")}`)
  const surveyed = await survey(files, named, as)
  const findings = new Map<string, Finding>()
  const sources = new Map<string, Source>()
  // In reverse, because any rule may be the first to read a file that the first rule must report.
  for (const rule of RULES.filter(({ id }) => !ignore.includes(id)).toReversed()) {
    for (const fault of rule.check(surveyed)) {
      const { finding, source } = await located(rule, fault)
      if (isSuppressed(finding, source)) continue
      findings.set(`${rule.id} ${finding.file}:${finding.line}:${finding.column} ${finding.message}`, finding)
      sources.set(source.path, source)
    }
  }
  const inOrder = (a: Finding, b: Finding): number =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1
  return {
    findings: [...findings.values()].sort(inOrder),
    files: new Set([...files, ...surveyed.modules.map(({ path }) => path)]).size,
    plugins: surveyed.entries.flatMap(described),
    fixed: 0,
    sources,
  }
}

/** Checks files and folders, and the files that their plugins import. Nothing in them is run. */
export async function lintPaths(paths: readonly string[], options: LintOptions = {}): Promise<LintResult> {
  const unknown = options.ignore?.find((id) => !RULES.some((rule) => rule.id === id))
  if (unknown !== undefined) throw new Error(`there is no rule "${unknown}". "plugspan lint --rules" lists them.`)
  let result = await check(paths, options)
  for (let round = 0; options.fix && round < MAX_FIX_ROUNDS; round++) {
    const { applyFixes } = await import("./fix.ts")
    const fixed = applyFixes(result)
    if (fixed === 0) break
    result = { ...(await check(paths, options)), fixed: result.fixed + fixed }
  }
  return result
}
