import { counted } from "../contract/counted.ts"
import { printable } from "../contract/printable.ts"
import { withoutCredentials } from "../load/sources.ts"
import { type ExaminedPlugin, type Finding, findingsOf, type HostReport } from "./report.ts"

type Colour = "red" | "yellow" | "green" | "dim" | "bold"
type Paint = (colour: Colour, text: string) => string

const COLOURS = {
  error: "red",
  warning: "yellow",
  note: "dim",
  native: "green",
  bridged: "green",
  failed: "red",
  off: "dim",
} as const
const SIGNS = { native: "✓", bridged: "✓", failed: "✗", off: "-" }

const clean = (text: string): string => printable(withoutCredentials(text).replace(/\s*\n\s*/g, " "))

function findingLines({ severity, message, fix }: Finding, paint: Paint): string[] {
  return [
    `${paint(COLOURS[severity], `${severity}:`)} ${clean(message)}`,
    ...(fix ? [`  ${paint("dim", "fix:")} ${clean(fix)}`] : []),
  ]
}

function pluginLines(plugin: ExaminedPlugin, shown: (finding: Finding) => boolean, paint: Paint): string[] {
  const { name, version, state, detail, startMs, hooks, tools, findings } = plugin
  const list = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`${paint("dim", label)} ${clean(items.join(", "))}`] : []
  const heading = [clean([name, version].filter(Boolean).join(" ")), paint(COLOURS[state], state)]
  if (startMs !== undefined) heading.push(paint("dim", `${startMs} ms`))
  const details = [
    ...(state === "off" && detail ? [clean(detail)] : []),
    ...list("hooks:", hooks),
    ...list("tools:", tools),
    ...findings.filter(shown).flatMap((finding) => findingLines(finding, paint)),
  ]
  return [`${paint(COLOURS[state], SIGNS[state])} ${heading.join("  ")}`, ...details.map((line) => `    ${line}`)]
}

function summary(reports: readonly HostReport[]): string {
  const findings = reports.flatMap(findingsOf)
  const count = (severity: string): number => findings.filter((finding) => finding.severity === severity).length
  const total =
    count("error") + count("warning") === 0
      ? "No faults found."
      : `${counted(count("error"), "error")}, ${counted(count("warning"), "warning")}.`
  return findings.some(({ repair }) => repair) ? `${total} "plugspan doctor --fix" can make some of the fixes.` : total
}

/** The notes on how bridged hooks differ are many, so only `verbose` shows them. */
export function textReport(reports: readonly HostReport[], verbose: boolean, paint: Paint): string {
  const shown = ({ check, severity }: Finding): boolean => verbose || check !== "bridge-limit" || severity !== "note"
  const sections = reports.map(({ generation, version = generation.slice(1), binary, plugins, findings }) => [
    paint("bold", `OpenCode ${clean(version)}`) + (binary ? `  ${paint("dim", clean(binary))}` : ""),
    ...(plugins.length === 0 ? ["No plugins."] : plugins.flatMap((plugin) => pluginLines(plugin, shown, paint))),
    ...findings.flatMap((finding) => findingLines(finding, paint)),
  ])
  return [...sections.map((lines) => lines.join("\n")), summary(reports)].join("\n\n")
}

/** A plugin's options are left out, because they can hold keys. */
export function jsonReport(reports: readonly HostReport[]): string {
  const plain = ({ repair, ...finding }: Finding): object => ({ ...finding, fixable: repair !== undefined })
  const hosts = reports.map(({ plugins, findings, ...host }) => ({
    ...host,
    plugins: plugins.map(({ name, id, version, source, api, state, detail, hooks, tools, startMs, findings }) => {
      return {
        name,
        id,
        version,
        source: source.target,
        api,
        state,
        detail,
        hooks,
        tools,
        startMs,
        findings: findings.map(plain),
      }
    }),
    findings: findings.map(plain),
  }))
  return withoutCredentials(JSON.stringify({ version: 1, hosts }, null, 2))
}
