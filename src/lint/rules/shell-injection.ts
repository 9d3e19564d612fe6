import type { Entry } from "../model/entries.ts"
import { argumentsOf, type Tool } from "../model/tools.ts"
import type { Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { moduleOf, sourceText } from "../syntax/module.ts"
import { bare, callOf, dressed, holderOf, keyOf, lastName, type Node, type Of } from "../syntax/nodes.ts"
import { type Use, usesFrom } from "../syntax/uses.ts"
import { memberOf, originOf, textOf, valuesOf } from "../syntax/values.ts"

/** Methods whose result is still the same text, as far as a shell cares. */
const KEEPS_TEXT = /\.(trim\w*|slice|substring|toString|toLowerCase|toUpperCase|join)\.\(\)/g
/** Fields that OpenCode fills in itself. */
const NOT_TEXT =
  /(\.id|ID|\.type|\.tool|\.agent|\.action|\.status|\.length|\.level|\.role|\.directory|\.worktree|\.cwd)$/
const SHELL = /^(\/.*\/)?((ba|z|da|fi)?sh|osascript|powershell|pwsh)$/
const SCRIPT_FLAG = /^(-[a-z]*c|-e|-Command)$/

/** Every way to a shell that `reachesShell` knows has one of these in its text. */
const MAY_RUN_SHELL = /child_process|\braw\b|[ "'`]-([a-z]*c|e|Command)\b/

function isFreeText({ path }: Use): boolean {
  const field = path.replace(KEEPS_TEXT, "")
  return field.includes(".") && !field.includes("()") && !NOT_TEXT.test(field)
}

function isTextArgument({ definition }: Tool, { path }: Use): boolean {
  const [, name = ""] = path.split(".")
  const input = memberOf(definition, "input")?.value
  const properties = input
    ? valuesOf(input).flatMap((schema) => memberOf(schema, "properties")?.value ?? [])
    : memberOf(definition, "args")?.value
  const schema = [properties ?? []]
    .flat()
    .flatMap(valuesOf)
    .flatMap((map) => memberOf(map, name)?.value ?? [])[0]
  return !(schema && /\b(number|int|integer|boolean|enum|literal|regex|uuid)["'(:]/.test(sourceText(schema)))
}

/** The string that an expression is pasted into. A tagged template is not one: Bun's `$` quotes its values. */
function pastedInto(node: Node): Node | undefined {
  const holder = holderOf(node)
  if (holder?.type === "TemplateLiteral") return holder.parent?.type === "TaggedTemplateExpression" ? undefined : holder
  if (holder?.type === "BinaryExpression" && holder.operator === "+") return holder
  // Its double quotes leave $(…) active.
  return holder?.type === "CallExpression" &&
    lastName(holder.callee) === "stringify" &&
    originOf(holder.callee) === "global:JSON.stringify"
    ? holder
    : undefined
}

function runsCommandLine(call: Of<"CallExpression">): boolean {
  const origin = originOf(call.callee) ?? ""
  if (/^child_process:exec(Sync)?$/.test(origin)) return true
  const shells = call.arguments.flatMap(valuesOf).flatMap((options) => memberOf(options, "shell")?.value ?? [])
  return origin.startsWith("child_process:") && shells.some((shell) => sourceText(shell) !== "false")
}

function isScriptArgument(list: Of<"ArrayExpression">, item: Node): boolean {
  const call = holderOf(list)
  const flag = list.elements[(list.elements as Node[]).indexOf(item) - 1]
  if (call?.type !== "CallExpression") return false
  const program = (call.arguments[0] === dressed(list) ? list.elements[0] : call.arguments[0]) ?? undefined
  return (
    runsCommandLine(call) || (SHELL.test(textOf(program) ?? "") && SCRIPT_FLAG.test(textOf(flag ?? undefined) ?? ""))
  )
}

function reachesShell(node: Node): boolean {
  const [self, holder] = [dressed(node), holderOf(node)]
  switch (holder?.type) {
    case "CallExpression":
      return holder.arguments[0] === self && !callOf(node) && runsCommandLine(holder)
    case "ArrayExpression":
      return isScriptArgument(holder, self)
    case "Property":
      return keyOf(holder) === "raw" && holder.parent?.parent?.parent?.type === "TaggedTemplateExpression"
    case "TemplateLiteral": {
      const before = holder.quasis[(holder.expressions as Node[]).indexOf(self)]?.value.raw ?? ""
      const tag = holder.parent?.type === "TaggedTemplateExpression" && lastName(bare(holder.parent.tag))
      return tag === "$" && /\b((ba|z|da)?sh -[a-z]*c|osascript -e) $/.test(before)
    }
    default:
      return false
  }
}

function* injected(sources: readonly Use[]): Iterable<Use> {
  for (const source of sources) {
    const first = pastedInto(source.node)
    const strings = new Set(first && isFreeText(source) ? [first] : [])
    for (const string of strings) {
      const uses = usesFrom(string, "text").filter(({ path }) => path.replace(KEEPS_TEXT, "") === "text")
      if (uses.some(({ node }) => reachesShell(node))) {
        yield source
        break
      }
      for (const { node } of uses) strings.add(pastedInto(node) ?? string)
    }
  }
}

export default {
  id: "shell-injection",
  severity: "error",
  summary: "Text from the model or the user is pasted into a shell command",
  *check({ entries, loadedModules, hooks, listeners, tools }) {
    const harmless = new Set<Entry | undefined>(
      entries.filter(({ closure }) => !Array.from(closure).some(({ text }) => MAY_RUN_SHELL.test(text))),
    )
    const suspects = tools.filter(({ executes }) =>
      executes.some((fn) => !harmless.has(loadedModules.get(moduleOf(fn)))),
    )
    const sources = [
      ...gather([...hooks, ...listeners], ({ uses }) => uses).filter(({ node }) => pastedInto(node)),
      ...gather(suspects, (tool) =>
        argumentsOf(tool).filter((use) => pastedInto(use.node) && isTextArgument(tool, use)),
      ),
    ]
    for (const { node } of injected(sources)) {
      yield {
        at: node,
        message: "This text becomes part of a shell command",
        consequence: "A quote breaks the command, and a value such as $(…) runs as the user, with no permission check.",
        fix: "Pass it as an argument of its own: execFile(program, [value]), or $`program ${value}`.",
      }
    }
  },
} satisfies Rule
