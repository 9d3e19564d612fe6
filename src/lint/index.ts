import type { Generation } from "../contract/plugins.ts"
import { batchesOf } from "./batches.ts"
import { type BatchResult, rulesBut } from "./check-batch.ts"
import { findFiles } from "./files.ts"
import { extentOf, type Finding, findingAt } from "./finding.ts"
import { openArena, tune } from "./large-job.ts"
import { layoutOf } from "./model/layout.ts"
import { Packages } from "./model/packages.ts"
import type { Outline, Project } from "./model/project.ts"
import type { Source } from "./rule.ts"
import { RULES } from "./rules/index.ts"
import { Sources } from "./sources.ts"
import { checkBatches, startWorkers } from "./threads.ts"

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
const LARGE_JOB_CHARACTERS = 150_000

const byFile = (a: { file: string }, b: { file: string }): number => (a.file === b.file ? 0 : a.file < b.file ? -1 : 1)
const byPlace = (a: Finding, b: Finding): number => byFile(a, b) || a.line - b.line || a.column - b.column

function described({ file, plugins, origin }: Outline): LintResult["plugins"] {
  const api = origin === "tools" ? "v1" : plugins[0]?.api
  return api ? [{ file, api: plugins.some((plugin) => plugin.dual || plugin.api !== api) ? "both" : api }] : []
}

async function findingsOf(project: Project, results: BatchResult[], ignore: readonly string[]): Promise<Finding[]> {
  const tools = new Set(results.flatMap((result) => result.tools))
  const found = results.flatMap(({ findings, doubtful }) =>
    findings.concat(doubtful.filter(([tool]) => !tools.has(tool)).map(([, finding]) => finding)),
  )
  for (const rule of rulesBut(ignore)) {
    for (const fault of rule.checkProject?.(project) ?? []) {
      const finding = findingAt(await extentOf(fault.at), rule, fault)
      if (finding) found.push(finding)
    }
  }
  // Several plugins may reach one fault.
  const distinct = new Map(
    found.map((each) => [`${each.rule} ${each.file}:${each.line}:${each.column} ${each.message}`, each]),
  )
  return [...distinct.values()].sort(byPlace)
}

async function check(
  paths: readonly string[],
  { cwd = process.cwd(), as, ignore = [] }: LintOptions,
): Promise<LintResult> {
  const { files, named } = findFiles(paths, cwd)
  if (files.length === 0) throw new Error(`there is no source, config or package.json in ${paths.join(", ")}`)
  const workers = await startWorkers(files.length)
  try {
    // Opening it collects garbage, of which there is least before the files are read.
    let arena = workers.length > 0 ? await openArena() : undefined
    const sources = new Sources()
    const packages = new Packages(sources)
    const layout = await layoutOf(files, named, sources, packages)
    const batches = batchesOf([...layout.origins.keys()], sources)
    if (workers.length === 0 && batches.reduce((sum, { characters }) => sum + characters, 0) > LARGE_JOB_CHARACTERS) {
      await tune()
      arena = await openArena()
    }
    const results = await checkBatches(batches, ignore, { as, layout, sources, packages, arena }, workers)
    sources.unreadable.push(...results.flatMap(({ unreadable }) => unreadable))
    const entries = results.flatMap((result) => result.entries).sort(byFile)
    const findings = await findingsOf({ ...layout, sources, packages, entries }, results, ignore)
    return {
      findings,
      files: new Set(files.concat(...results.map((result) => result.files))).size,
      plugins: entries.flatMap(described),
      fixed: 0,
      sources: new Map(findings.map(({ file }) => [file, sources.peek(file)])),
    }
  } finally {
    for (const worker of workers) void worker.terminate()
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
