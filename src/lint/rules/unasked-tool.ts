import { projectOf } from "../files.ts"
import type { Config } from "../model/configs.ts"
import type { Rule } from "../rule.ts"
import { moduleOf } from "../syntax/module.ts"
import { memberOf, textOf, valuesOf } from "../syntax/values.ts"

/** The actions that a config says to ask about, in either generation's form. */
function askedActions({ json: { permission, permissions } }: Config): string[] {
  const asks = (rule: unknown): boolean =>
    rule === "ask" || (typeof rule === "object" && Object.values(rule ?? {}).includes("ask"))
  const rules = Array.isArray(permissions) ? (permissions as ({ action?: unknown } | null)[]) : []
  return [
    ...Object.entries(permission ?? {}).flatMap(([action, rule]) => (asks(rule) ? action : [])),
    ...rules.filter(asks).map((rule) => String(rule?.action)),
  ]
}

function covers(pattern: string, action: string): boolean {
  return pattern.endsWith("*") ? action.startsWith(pattern.slice(0, -1)) : pattern === action
}

export default {
  id: "unasked-tool",
  severity: "warning",
  summary: 'A plugin\'s tool is under an "ask" rule, and never asks',
  *check({ plugins, configs }) {
    for (const { api, uses, tools, export: exported } of plugins) {
      if (api !== "v2" || uses.some(({ path }) => path === "ctx.permission.assert")) continue
      const project = projectOf(moduleOf(exported.at).path)
      const asked = configs.filter(({ source }) => project.startsWith(projectOf(source.path))).flatMap(askedActions)
      for (const { id, definition } of tools) {
        const options = valuesOf(memberOf(definition, "options")?.value ?? definition)
        const declared = options.map((each) => textOf(memberOf(each, "permission")?.value))[0]
        if (!id || (!declared && !asked.some((pattern) => covers(pattern, id.name)))) continue
        yield {
          at: id.at,
          message: `"${id.name}" never calls ctx.permission.assert`,
          consequence: `OpenCode 2 runs it unasked, even where the rule for "${declared ?? id.name}" is "ask".`,
          fix: "Await ctx.permission.assert({ sessionID, action, resources }) at the start of execute.",
        }
      }
    }
  },
} satisfies Rule
