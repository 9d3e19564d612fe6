import { type Finding, findingAt, nodeExtent } from "./finding.ts"
import { type Outline, outlineOf } from "./model/project.ts"
import { type Setting, survey } from "./model/survey.ts"
import type { Rule } from "./rule.ts"
import { RULES } from "./rules/index.ts"
import type { Unreadable } from "./sources.ts"

/** Plain data, which outlives the batch's trees and can leave its thread. */
export interface BatchResult {
  findings: Finding[]
  /** Findings that hold unless some batch has a tool of this name. */
  doubtful: [tool: string, finding: Finding][]
  tools: string[]
  entries: Outline[]
  /** Those that were read, imported ones included. */
  files: string[]
  unreadable: Unreadable[]
}

/** In reverse, because any rule may be the first to read a file that the first rule must report. */
export function rulesBut(ignored: readonly string[]): Rule[] {
  return RULES.filter(({ id }) => !ignored.includes(id)).reverse()
}

export function checkBatch(files: readonly string[], setting: Setting, rules: readonly Rule[]): BatchResult {
  const surveyed = survey(files, setting)
  const findings: Finding[] = []
  const doubtful: BatchResult["doubtful"] = []
  for (const rule of rules) {
    for (const fault of rule.check?.(surveyed) ?? []) {
      const finding = findingAt(nodeExtent(fault.at), rule, fault)
      if (!finding) continue
      if (fault.unlessTool === undefined) findings.push(finding)
      else doubtful.push([fault.unlessTool, finding])
    }
  }
  return {
    findings,
    doubtful,
    tools: surveyed.tools.flatMap(({ id }) => id?.name ?? []),
    entries: surveyed.entries.map(outlineOf),
    files: surveyed.modules.map(({ path }) => path),
    unreadable: setting.sources.unreadable.splice(0),
  }
}
