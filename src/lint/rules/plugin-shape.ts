import { isHookLike } from "../model/factories.ts"
import type { Plugin } from "../model/plugins.ts"
import type { Entry } from "../model/entries.ts"
import type { Fault, Rule } from "../rule.ts"
import { exportsOf } from "../syntax/exports.ts"
import { isData, isPlainObject, memberOf, membersOf, valuesOf } from "../syntax/values.ts"

function* inPlugin(
  { api, definition, dual, export: { name, at } }: Plugin,
  { module, origin }: Entry,
): Iterable<Fault> {
  if ((api === "v2" || dual) && name !== "default" && !exportsOf(module).has("default")) {
    const fix = `Write export default ${name}.`
    yield {
      at,
      message: `The plugin "${name}" is not the default export`,
      consequence: "OpenCode 2 rejects the module.",
      fix,
    }
  }
  if (!definition || dual || name !== "default" || !isPlainObject(definition)) return
  if (!memberOf(definition, "id") && (api === "v2" || origin !== "package")) {
    const consequence =
      api === "v2" ? "OpenCode 2 rejects the module." : "OpenCode 1 rejects it when it is loaded from a path."
    yield { at, message: "The plugin has no id", consequence, fix: 'Add id: "my-plugin" to the default export.' }
  }
  const tui = api === "v1" && memberOf(definition, "tui")
  if (tui) {
    const fix = 'Export the tui part from a module of its own, as "./tui".'
    yield {
      at: tui.at,
      message: "The default export has both server and tui",
      consequence: "OpenCode 1 rejects the module.",
      fix,
    }
  }
}

function* withoutPlugin({ module, origin }: Entry): Iterable<Fault> {
  const exports = [...exportsOf(module).values()]
  const hooks = exports.find(({ value }) => valuesOf(value).flatMap(membersOf).some(isHookLike))
  if (hooks) {
    yield {
      at: hooks.at,
      message: "The hooks are exported directly",
      consequence: "Neither OpenCode loads the module.",
      fix: "Export a function that returns them: async (ctx) => ({ … }).",
    }
    return
  }
  const values = exports.flatMap(({ value }) => valuesOf(value))
  const isOpaque = /\bexports\b/.test(module.text) || values.some((value) => !isData(value) || memberOf(value, "tui"))
  if (origin === "package" || isOpaque || !/\.[jt]s$/.test(module.path)) return
  yield {
    at: exports[0]?.at ?? { source: module, start: 0, end: 0 },
    severity: "warning",
    message: "OpenCode imports this file as a plugin, and it exports none",
    consequence: "It adds no hooks, and OpenCode 2 counts it as a failed plugin.",
    fix: "Export the plugin, or move a shared file out of the plugins folder.",
  }
}

export default {
  id: "plugin-shape",
  severity: "error",
  summary: "A module does not export its plugin in a form that OpenCode accepts",
  *check({ entries }) {
    for (const entry of entries.filter(({ origin }) => origin !== "tools")) {
      if (entry.plugins.length === 0) yield* withoutPlugin(entry)
      for (const plugin of entry.plugins) yield* inPlugin(plugin, entry)
    }
  },
} satisfies Rule
