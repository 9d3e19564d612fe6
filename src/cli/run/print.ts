import { stripVTControlCharacters } from "node:util"
import { BUILTIN_TOOLS } from "../../contract/names.ts"
import { printable } from "../../contract/printable.ts"
import type { PluginStatus } from "../../host/driver.ts"
import { paint } from "../paint.ts"
import type { Report } from "./job.ts"
import type { Change, TracedHook } from "./trace.ts"

const OUTPUT_LINES = 12
const CHANGES_SHOWN = 4
const VALUE_WIDTH = 70

const plain = (text: string): string => printable(stripVTControlCharacters(text))
const indented = (text: string, prefix: string): string[] => text.split(/\r?\n/).map((line) => prefix + plain(line))
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", paint("bold", title), ...lines] : []

function brief(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing"
  return text.length > VALUE_WIDTH ? `${text.slice(0, VALUE_WIDTH)}…` : text
}

function describeChange({ path, before, after }: Change): string {
  if (before === undefined) return `${path} = ${brief(after)}`
  if (after === undefined) return `${path} removed`
  if (typeof before !== "string" || typeof after !== "string") return `${path}: ${brief(before)} → ${brief(after)}`
  if (after.startsWith(before)) return `${path} += ${brief(after.slice(before.length))}`
  let same = 0
  while (before[same] === after[same]) same++
  const from = (text: string): string => brief(same > VALUE_WIDTH / 2 ? `…${text.slice(same - 10)}` : text)
  return `${path}: ${from(before)} → ${from(after)}`
}

/** One row for each plugin and hook, however often it ran. */
function hookRows(hooks: TracedHook[]): string[] {
  const groups = new Map<string, TracedHook[]>()
  for (const traced of hooks) {
    const label = plain(`${traced.plugin}  ${traced.hook}`)
    groups
      .set(label, groups.get(label) ?? [])
      .get(label)
      ?.push(traced)
  }
  return [...groups].flatMap(([label, runs]) => {
    const thrown = runs.find(({ error }) => error !== undefined)
    const changes = [...new Set(runs.flatMap((run) => run.changes.map(describeChange)))]
    const verdict = thrown
      ? paint("red", thrown.call ? "blocked" : "threw")
      : changes.length > 0
        ? paint("yellow", "changed")
        : "saw"
    const ms = runs.reduce((sum, run) => sum + run.ms, 0)
    const more = changes.length > CHANGES_SHOWN ? [`and ${changes.length - CHANGES_SHOWN} more`] : []
    return [
      `  ${label}  ${verdict}  ${paint("dim", `${runs.length > 1 ? `${runs.length} times, ` : ""}${ms.toFixed(1)} ms`)}`,
      ...[...(thrown?.error ? [thrown.error] : []), ...changes.slice(0, CHANGES_SHOWN), ...more].flatMap((detail) =>
        indented(detail, "      "),
      ),
    ]
  })
}

function pluginRow({ name, api, status, cause }: PluginStatus): string {
  const written = api ? `OpenCode ${api.slice(1)} plugin, ` : ""
  const how = {
    native: "native",
    bridged: paint("cyan", "bridged by plugspan"),
    failed: paint("red", `failed: ${plain(cause?.replace(/\s*\n\s*/g, " ") ?? "")}`),
  }
  return `  ${plain(name)}  ${written}${how[status]}`
}

function callRows({ id, tool, args, status, output }: Report["calls"][number], { hooks, system }: Report): string[] {
  const lines = output ? indented(output.trimEnd(), "  │ ") : []
  const rest =
    lines.length > OUTPUT_LINES ? [`  │ … ${lines.length - OUTPUT_LINES} more lines; --json has them all`] : []
  const inCodeMode = status === "error" && system.includes(`tools.${tool}(`)
  return section(`${plain(tool)} ${JSON.stringify(args)}`, [
    ...hookRows(hooks.filter(({ call }) => call === id)),
    `  ${paint(status === "completed" ? "green" : "red", status)}`,
    ...lines.slice(0, OUTPUT_LINES),
    ...rest,
    ...(inCodeMode
      ? [`  This tool is only offered in code mode: --call 'execute {"code":"return tools.${plain(tool)}({})"}'`]
      : []),
  ])
}

export function describeReport(report: Report): string {
  const { as, runtime, plugins, calls } = report
  const where =
    runtime === "opencode"
      ? `On the installed OpenCode ${as.slice(1)}`
      : `As OpenCode ${as.slice(1)}, on ${runtime === "bun" ? "Bun" : "Node"}`
  const added = report.tools.map(({ name }) => name).filter((name) => !BUILTIN_TOOLS[as].includes(name))
  const problems = report.problems.filter(
    ({ subject, cause }) => !plugins.some((plugin) => plugin.name === subject && plugin.cause === cause),
  )
  const told = (message: string): boolean => report.problems.some(({ subject }) => message.includes(`${subject}: `))
  const rows = (texts: string[]): string[] => texts.flatMap((text) => indented(text, "  "))
  return [
    `${where}. The model is scripted, but the calls really run.`,
    ...section("Plugins", plugins.length > 0 ? plugins.map(pluginRow) : ["  none"]),
    ...(runtime === "node" && plugins.some(({ status }) => status === "failed")
      ? ["  A plugin that needs Bun gets it if bun or opencode is on the PATH."]
      : []),
    ...section("Added tools", rows(added.length > 0 ? [added.join(", ")] : [])),
    ...section(
      "Hooks outside calls",
      hookRows(report.hooks.filter(({ call }) => !calls.some(({ id }) => id === call))),
    ),
    ...calls.flatMap((call) => callRows(call, report)),
    ...section(
      "Permission requests",
      rows(report.permissions.map(({ action, resources }) => `${action}: ${resources.join(", ")}`)),
    ),
    ...section(
      "Toasts",
      rows(
        report.toasts
          .filter(({ message }) => !told(message))
          .map(({ variant, title, message }) => [variant, title, message].filter(Boolean).join(": ")),
      ),
    ),
    ...section(
      "Log",
      rows(
        report.logs
          .filter(({ level, message }) => level !== "error" || !told(message))
          .map(({ level, line }) => `${level}: ${line}`),
      ),
    ),
    ...section(
      "Problems",
      rows([
        ...problems.map(({ subject, cause }) => `${subject}: ${cause}`),
        ...(report.error ? [`the turn failed: ${report.error}`] : []),
      ]),
    ),
  ].join("\n")
}
