import type { Entry } from "../format.ts"

export type Totals = Record<"calls" | Entry["outcome"] | "totalMs" | "longestMs", number>

export interface Summary extends Totals {
  first?: string
  last?: string
  tools: (Totals & { tool: string })[]
}

/** A model can invent tool names without end, so those past this many are counted together. */
const MOST_TOOLS = 1000

const noCalls = (): Totals => ({ calls: 0, completed: 0, error: 0, blocked: 0, totalMs: 0, longestMs: 0 })

function count(totals: Totals, { outcome, durationMs }: Entry): void {
  totals.calls++
  totals[outcome]++
  totals.totalMs += durationMs
  totals.longestMs = Math.max(totals.longestMs, durationMs)
}

export function summarise(batches: Iterable<{ entry: Entry }[]>): Summary {
  const all = noCalls()
  const byTool = new Map<string, Totals>()
  let first: string | undefined
  let last: string | undefined
  for (const batch of batches) {
    for (const { entry } of batch) {
      const tool = byTool.size < MOST_TOOLS || byTool.has(entry.tool) ? entry.tool : "(others)"
      let totals = byTool.get(tool)
      if (!totals) byTool.set(tool, (totals = noCalls()))
      count(totals, entry)
      count(all, entry)
      if (first === undefined || entry.time < first) first = entry.time
      if (last === undefined || entry.time > last) last = entry.time
    }
  }
  const tools = Array.from(byTool, ([tool, totals]) => ({ tool, ...totals })).sort((a, b) => b.calls - a.calls)
  return { first, last, ...all, tools }
}
