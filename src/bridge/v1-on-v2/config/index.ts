import type { Bridge } from "../bridge.ts"
import { changedKeys, runConfigHooks, type ConfigChange } from "./change.ts"

type Apply = (bridge: Bridge, change: ConfigChange) => Promise<void>

/** What applies each group of settings. It is loaded only if a plugin changed one of them. */
const APPLIERS: [settings: string[], load: () => Promise<Apply>][] = [
  [
    ["agent", "default_agent", "small_model", "permission", "tools", "experimental"],
    async () => (await import("./agents.ts")).applyAgents,
  ],
  [
    ["provider", "model", "enabled_providers", "disabled_providers"],
    async () => (await import("./providers.ts")).applyProviders,
  ],
  [["mcp"], async () => (await import("./mcp.ts")).applyMcp],
  [["skills"], async () => (await import("./skills.ts")).applySkills],
  [["instructions"], async () => (await import("./instructions.ts")).applyInstructions],
]

/** Settings that OpenCode 1 reads after the `config` hooks, and that OpenCode 2 takes only from the user. */
const FIXED = [
  "attachment",
  "compaction",
  "formatter",
  "lsp",
  "references",
  "shell",
  "snapshot",
  "subagent_depth",
  "tool_output",
  "watcher",
]

function refuseFixed({ before, after, refuse }: ConfigChange): void {
  const experimental = changedKeys(before.experimental, after.experimental).filter((key) => key !== "primary_tools")
  const paths = [
    ...changedKeys(before, after).flatMap((key) => (FIXED.includes(key) ? [[key]] : [])),
    ...experimental.map((key) => ["experimental", key]),
  ]
  for (const path of paths) refuse(path, "OpenCode 2 takes it only from your own config")
}

/** Runs the `config` hooks, and makes OpenCode 2 follow what they changed. */
export async function bridgeConfig(bridge: Bridge): Promise<void> {
  const change = await runConfigHooks(bridge)
  if (change?.touches("command") || bridge.runtime.uses("command.execute.before", "event"))
    await (await import("./commands.ts")).applyCommands(bridge, change)
  if (!change) return
  refuseFixed(change)
  for (const [settings, load] of APPLIERS) if (settings.some(change.touches)) await (await load())(bridge, change)
}
