import { BUILTIN_TOOLS, OTHER, RENAMED_TOOLS } from "../../contract/names.ts"
import type { Generation } from "../../contract/plugins.ts"
import { argumentUses, toolsNamedIn } from "../model/tool-calls.ts"
import { HOST } from "../model/words.ts"
import type { Rule } from "../rule.ts"
import { rename } from "../syntax/edits.ts"
import { moduleOf } from "../syntax/module.ts"
import { keyNode } from "../syntax/uses.ts"

const BUILTINS = new Set([...BUILTIN_TOOLS.v1, ...BUILTIN_TOOLS.v2])
const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** The right name, if none of the tools that the hook tests for has an argument called `written`. */
function meantBy(api: Generation, written: string, tested: string[]): string | undefined {
  const mayHaveIt = (tool: string): boolean => !BUILTINS.has(tool) || (written === "path" && /^(glob|grep)$/.test(tool))
  if (tested.some(mayHaveIt)) return undefined
  // With no tool named, only a name that no other tool would choose is a sure slip.
  const tools = RENAMED_TOOLS.filter(({ v1, v2 }) =>
    tested.length > 0 ? tested.includes(v1) || tested.includes(v2) : /[A-Z_]/.test(written) && written !== "sessionID",
  )
  const pairs = tools.flatMap(({ args }) => args)
  if (pairs.some((pair) => pair[api] === written)) return undefined
  return pairs.find((pair) => written === pair[OTHER[api]] || written === snakeCase(pair.v1))?.[api]
}

export default {
  id: "wrong-argument-name",
  severity: "error",
  summary: "A hook reads a tool's argument by the other OpenCode's name",
  *check({ hooks }) {
    for (const hook of hooks) {
      const uses = argumentUses(hook).filter((use) => /^args\.\w+$/.test(use.path))
      const tested = uses.length > 0 ? toolsNamedIn(hook).map(({ name }) => name.toLowerCase()) : []
      for (const use of uses) {
        const [written, at] = [use.path.slice("args.".length), keyNode(use)]
        const meant = meantBy(hook.api, written, tested)
        if (!at || !meant || uses.some(({ path }) => path === `args.${meant}`)) continue
        // In TypeScript a type may declare the old name, and would have to change too.
        const isSafe =
          !use.shared &&
          tested.length > 0 &&
          !new RegExp(`\\b${written}\\??:\\s*(string|unknown|any)`).test(moduleOf(at).text)
        yield {
          at,
          message: `${HOST[hook.api]} calls this argument "${meant}", not "${written}"`,
          consequence: "It is undefined, so a guard on it blocks nothing, or throws on every call.",
          fix: `Read "${meant}".`,
          edits: isSafe ? rename(at, meant) : undefined,
        }
      }
    }
  },
} satisfies Rule
