import type { Generation } from "../contract/plugins.ts"
import type { Changes } from "../manage/changes.ts"
import type { PluginReport } from "../manage/inspect.ts"

export interface Finding {
  /** What kind of fault it is. */
  check: string
  /** An error keeps something from running. A note is how things are meant to be. */
  severity: "error" | "warning" | "note"
  message: string
  fix?: string
  /** Makes the fix, as a change that is shown first. */
  repair?(changes: Changes): void | Promise<void>
}

export interface ExaminedPlugin extends PluginReport {
  hooks: string[]
  tools: string[]
  /** How long its factory or `setup` took. */
  startMs?: number
  findings: Finding[]
}

export interface Host {
  generation: Generation
  /** Both are missing for an OpenCode that was not found. */
  version?: string
  binary?: string
}

export interface HostReport extends Host {
  plugins: ExaminedPlugin[]
  /** Those that are about no one plugin. */
  findings: Finding[]
}

export const runs = ({ state }: PluginReport): boolean => state === "native" || state === "bridged"

export function findingsOf({ plugins, findings }: HostReport): Finding[] {
  return [...plugins.flatMap((plugin) => plugin.findings), ...findings]
}
