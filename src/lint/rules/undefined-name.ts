import type { Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { moduleOf } from "../syntax/module.ts"
import { globalReads } from "../syntax/scope.ts"

const FROM_FACTORY = "Take it from the factory's parameter."
const NAMES = Object.entries({
  Bus: "It is internal to OpenCode. Show a toast with client.tui.showToast({ body }).",
  client: FROM_FACTORY,
  $: FROM_FACTORY,
  directory: FROM_FACTORY,
  worktree: FROM_FACTORY,
  tool: 'Import it from "@opencode-ai/plugin".',
  Plugin: 'Import it from "@opencode/plugin".',
}).map(([name, fix]) => ({ name, fix }))

export default {
  id: "undefined-name",
  severity: "error",
  summary: "A plugin uses `Bus`, `client`, `$` or the like as if it were a global",
  *check({ plugins, tools }) {
    const code = [...gather(plugins, ({ functions }) => functions), ...tools.map(({ definition }) => definition)]
    for (const module of new Set([...code, ...plugins.map((plugin) => plugin.export.at)].map(moduleOf))) {
      for (const { name, fix } of NAMES) {
        const reads = globalReads(module, name)
        if (reads.length === 0) continue
        if (reads.some(({ parent }) => parent?.type === "UnaryExpression" && parent.operator === "typeof")) continue
        for (const at of reads) {
          const isValue = /^(MemberExpression|CallExpression|TaggedTemplateExpression|TemplateLiteral)$/.test(
            at.parent?.type ?? "",
          )
          if (isValue)
            yield { at, message: `${name} is not defined`, consequence: "The line throws a ReferenceError.", fix }
        }
      }
    }
  },
} satisfies Rule
