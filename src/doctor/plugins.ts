import { availableParallelism } from "node:os"
import type { Generation } from "../contract/plugins.ts"
import { isPlugspan } from "../load/sources.ts"
import type { PluginReport } from "../manage/inspect.ts"
import type { Workplace } from "../manage/scope.ts"
import { type ExaminedPlugin, type Finding, runs } from "./report.ts"
import { type Start, startAlone } from "./start.ts"

/** From here on, a plugin makes OpenCode's start noticeably longer. */
const SLOW_MS = 5000
/** The standalone host holds a client call this long where OpenCode 1 would hold it for ever. */
const HELD_MS = 1900

function judged(plugin: PluginReport, { hooks, tools, startMs, failure, remarks }: Start): ExaminedPlugin {
  const held = remarks.find((remark) => remark.endsWith("OpenCode 1 hangs"))
  const hang =
    held && (startMs ?? 0) >= HELD_MS ? held.replace("if it", "it").replace(", OpenCode", ", so OpenCode") : undefined
  const findings = remarks
    .filter(
      (remark) => remark !== held && !remark.endsWith("needs a real OpenCode") && !remark.includes("is offered as"),
    )
    .map((message): Finding => ({ check: "start", severity: "warning", message }))
  if (startMs && startMs > SLOW_MS) {
    const message = `it takes ${Math.round(startMs / 1000)} s to start, and OpenCode waits for it`
    findings.push({
      check: "slow-start",
      severity: "warning",
      message,
      fix: "Let slow work run on without awaiting it.",
    })
  }
  const detail = failure ?? hang
  return {
    ...plugin,
    ...(detail && { state: "failed", detail }),
    hooks,
    tools,
    startMs: startMs === undefined ? undefined : Math.round(startMs),
    findings,
  }
}

/** Starts each plugin that would run, to see what it does. No more run at once than there are cores to time them on. */
export async function examinePlugins(
  host: Generation,
  plugins: readonly PluginReport[],
  place: Workplace,
  deadlineMs: number,
): Promise<ExaminedPlugin[]> {
  const examined: ExaminedPlugin[] = plugins.map((plugin) => ({ ...plugin, hooks: [], tools: [], findings: [] }))
  const waiting = plugins.entries()
  async function work(): Promise<void> {
    for (const [index, plugin] of waiting) {
      if (!(runs(plugin) || plugin.needsPlugspan) || isPlugspan(plugin.source)) continue
      const start = await startAlone(host, plugin.source, place, deadlineMs)
      examined[index] = judged(plugin, start)
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work))
  return examined
}
