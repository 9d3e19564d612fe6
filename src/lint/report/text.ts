import { counted } from "../../contract/counted.ts"
import { OTHER } from "../../contract/names.ts"
import { printable } from "../../contract/printable.ts"
import type { Finding } from "../finding.ts"
import type { LintResult } from "../index.ts"
import { lineOf } from "../lines.ts"
import { HOST } from "../model/words.ts"
import type { Source } from "../rule.ts"
import { relative } from "./relative.ts"

export type Paint = (style: "red" | "yellow" | "dim" | "bold" | "green", text: string) => string

const WIDTH = 110

function codeFrame(
  { line, column, endLine, endColumn, severity }: Finding,
  source: Source | undefined,
  paint: Paint,
): string[] {
  const text = source && lineOf(source, line)
  if (!source || !text) return []
  // A minified line is shown from just before the fault.
  const from = column > WIDTH - 20 ? column - 21 : 0
  const gutter = (label: number | string): string =>
    paint("dim", `${String(label).padStart(String(line).length + 2)} │`)
  const row = (number: number, code: string): string => `${gutter(number)} ${printable(code.slice(from, from + WIDTH))}`
  const end = Math.min(endLine === line ? endColumn - 1 : text.length, from + WIDTH)
  const marks = paint(severity === "error" ? "red" : "yellow", "^".repeat(Math.max(1, end - column + 1)))
  const before = from === 0 && lineOf(source, line - 1)
  return [
    ...(before ? [row(line - 1, before)] : []),
    row(line, text),
    `${gutter("")} ${" ".repeat(column - 1 - from)}${marks}`,
  ]
}

function summary({ findings, files, plugins, fixed }: LintResult, paint: Paint): string[] {
  const errors = findings.filter(({ severity }) => severity === "error").length
  const fixable = findings.filter(({ edits }) => edits.length > 0).length
  const counts =
    findings.length > 0
      ? `${counted(errors, "error")} and ${counted(findings.length - errors, "warning")}`
      : "No problems"
  const verdict = `${counts} in ${counted(files, "file")}, with ${counted(plugins.length, "plugin")}.`
  const lines = [paint(errors > 0 ? "red" : findings.length > 0 ? "yellow" : "green", verdict)]
  if (fixed > 0) lines.push(`Fixed ${counted(fixed, "problem")}.`)
  if (fixable > 0) lines.push(`--fix can correct ${fixable}.`)
  for (const api of ["v1", "v2"] as const) {
    const count = plugins.filter((plugin) => plugin.api === api).length
    if (count === 0) continue
    const note = `${counted(count, "plugin")} for ${HOST[api]} only: ${HOST[OTHER[api]]} needs plugspan to run ${count === 1 ? "it" : "them"}.`
    lines.push(paint("dim", note))
  }
  return lines
}

export function findingsText(result: LintResult, cwd: string, paint: Paint): string {
  const blocks = result.findings.map((finding) => {
    const { severity, rule, file, line, column, message, consequence, fix } = finding
    const label = paint(severity === "error" ? "red" : "yellow", `${severity} ${rule}`)
    return [
      `${printable(relative(cwd, file))}:${line}:${column} ${label} ${paint("bold", printable(message))}`,
      ...codeFrame(finding, result.sources.get(file), paint),
      `  ${printable(consequence)}`,
      `  ${paint("green", "Fix:")} ${printable(fix)}`,
    ].join("\n")
  })
  return blocks.join("\n\n")
}

export function textReport(result: LintResult, cwd: string, paint: Paint): string {
  return `${findingsText(result, cwd, paint)}\n\n${summary(result, paint).join("\n")}`.trimStart()
}
