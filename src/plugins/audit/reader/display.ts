import { isRecord } from "../../../contract/record.ts"
import type { Entry } from "../format.ts"
import type { Summary, Totals } from "./summary.ts"

const LONGEST_TEXT = 160
const MAIN_ARGUMENTS = ["command", "pattern", "path", "url", "query", "code", "description"]

/** A model wrote this text: it may neither start a line, nor steer the terminal, nor reverse what follows. */
function plain(text: string): string {
  const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text
  return shown.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (control) =>
    control === "\n" ? "\\n" : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )
}

const twoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`)

function localTime(time: string): string {
  const date = new Date(time)
  const day = `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}:${twoDigits(date.getSeconds())}`
}

function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`
}

function gist(input: unknown): string {
  const main = isRecord(input) && input[MAIN_ARGUMENTS.find((name) => typeof input[name] === "string") ?? ""]
  return typeof main === "string" ? main : (JSON.stringify(input) ?? "")
}

export function entryRow({ time, outcome, tool, durationMs, input, error, exit }: Entry): string {
  const ending = error ?? (exit ? `exit ${exit}` : "")
  const head = `${localTime(time)}  ${outcome.padEnd(9)} ${duration(durationMs).padStart(7)}`
  return `${head}  ${plain(tool).padEnd(8)} ${plain(gist(input))}${ending && `  → ${plain(String(ending))}`}`
}

export function summaryTable(summary: Summary): string {
  if (!summary.first || !summary.last) return "No calls."
  const cells = (name: string, { calls, completed, error, blocked, totalMs, longestMs }: Totals): string[] =>
    [plain(name), calls, completed, error, blocked, duration(totalMs / calls), duration(longestMs)].map(String)
  const rows = [
    ["tool", "calls", "completed", "error", "blocked", "mean", "longest"],
    ...summary.tools.map((totals) => cells(totals.tool, totals)),
    cells("all", summary),
  ]
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? []
  const lines = rows.map((row) =>
    row.map((cell, column) => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  "),
  )
  return [`${localTime(summary.first)} to ${localTime(summary.last)}`, ...lines].join("\n")
}
