import type { ZodType } from "zod"
import { causeOf, type Reporter } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"
import { readOptions } from "./options.ts"

export interface Builtin {
  summary: string
  settings(): Promise<{ default: ZodType }>
  plugin(): Promise<{ default(settings: never, reporter: Reporter): V2.Plugin }>
}

/** In the order that they start. Nothing of a built-in is imported while it is off. */
export const BUILTINS: Record<string, Builtin> = {
  // It comes before the guard, to see the calls inside code mode that the guard stops.
  audit: {
    summary: "Log every tool call",
    settings: () => import("./audit/settings.ts"),
    plugin: () => import("./audit/plugin.ts"),
  },
  // It comes before the guard, which then knows the secrets among its variables.
  env: {
    summary: "Set variables in the agent's shells",
    settings: () => import("./env/settings.ts"),
    plugin: () => import("./env/plugin.ts"),
  },
  guard: {
    summary: "Stop destructive accidents, and keep secrets from the model",
    settings: () => import("./guard/settings.ts"),
    plugin: () => import("./guard/plugin.ts"),
  },
  notify: {
    summary: "Tell you when a turn ends or waits for you",
    settings: () => import("./notify/settings.ts"),
    plugin: () => import("./notify/plugin.ts"),
  },
  compaction: {
    summary: "Keep text and files through compaction",
    settings: () => import("./compaction/settings.ts"),
    plugin: () => import("./compaction/plugin.ts"),
  },
  tools: {
    summary: "Add file-analyzer, project-stats and git-status",
    settings: () => import("./tools/settings.ts"),
    plugin: () => import("./tools/plugin.ts"),
  },
  pets: {
    summary: "See and answer sessions from the browser",
    settings: () => import("./pets/settings.ts"),
    plugin: () => import("./pets/plugin.ts"),
  },
}

/** The built-ins that plugspan's options switch on. Every wrong option is reported, and nothing throws. */
export async function enabledPlugins(options: unknown, reporter: Reporter): Promise<V2.Plugin[]> {
  const complain = (cause: string): void => reporter.problem({ subject: "plugspan options", cause })
  const enabled = readOptions(options, Object.keys(BUILTINS), complain)
  const plugins = Object.entries(BUILTINS).map(async ([name, builtin]) => {
    const written = enabled.get(name)
    if (!written) return []
    try {
      const [{ usableSettings }, schema, plugin] = await Promise.all([
        import("./settings.ts"),
        builtin.settings(),
        builtin.plugin(),
      ])
      return [plugin.default(usableSettings(name, schema.default, written, complain) as never, reporter)]
    } catch (error) {
      reporter.problem({ subject: `plugspan ${name}`, cause: causeOf(error) })
      return []
    }
  })
  return (await Promise.all(plugins)).flat()
}
