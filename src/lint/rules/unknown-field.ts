import type { Generation } from "../../contract/plugins.ts"
import { closestName } from "../../contract/spelling.ts"
import type { Hook } from "../model/hooks.ts"
import { HOST } from "../model/words.ts"
import type { Edit, Fault, Rule } from "../rule.ts"
import { rename, replace } from "../syntax/edits.ts"
import { holderOf } from "../syntax/nodes.ts"
import { isWrite, keyNode, type Use } from "../syntax/uses.ts"

type Shape = Record<string, string>

const CALL = "tool sessionID agent messageID id input"
const REQUEST = "sessionID agent model provider message"
const FIELDS: Record<Generation, Record<string, Shape>> = {
  v1: {
    event: { input: "event" },
    "tool.execute.before": { input: "tool sessionID callID", output: "args" },
    "tool.execute.after": {
      input: "tool sessionID callID args",
      output: "title output metadata attachments content structuredContent isError",
    },
    "shell.env": { input: "cwd sessionID callID", output: "env" },
    "chat.message": { input: "sessionID agent model messageID variant", output: "message parts" },
    "chat.params": { input: REQUEST, output: "temperature topP topK maxOutputTokens options" },
    "chat.headers": { input: REQUEST, output: "headers" },
    "command.execute.before": { input: "command sessionID arguments", output: "parts" },
    "experimental.chat.system.transform": { input: "sessionID model", output: "system" },
    "experimental.session.compacting": { input: "sessionID", output: "context prompt" },
  },
  v2: {
    "tool.execute.before": { event: CALL },
    "tool.execute.after": { event: `${CALL} status result error` },
    "shell.create.before": { event: "command cwd timeout shell env" },
    "permission.evaluate": { event: "sessionID agent action resources metadata source effect message" },
    "session.prompt": { event: "sessionID messageID prompt metadata delivery" },
    "session.context": { event: "sessionID agent model system messages options tools" },
  },
}
const EVENT_FIELDS: Record<Generation, Shape> = {
  v1: { event: "id type properties" },
  v2: { event: "id type data location created metadata durable" },
}

/** Where each thing really is, for the slips that are common. */
const MEANT = new Map([
  ["args", ["event.input"]],
  ["input", ["output.args", "input.args"]],
  ["callID", ["event.id"]],
  ["properties", ["event.data", "input.event"]],
  ["data", ["event.properties"]],
  ["type", ["input.event"]],
  ["result", ["output.output"]],
  ["output", ["event.result"]],
  ["status", ["event.effect"]],
  ["toolName", ["input.tool", "event.tool"]],
  ["name", ["input.tool", "event.tool"]],
])

function edits(use: Use, meant: string | undefined, hook: Hook | undefined): Edit[] | undefined {
  const [key, output] = [keyNode(use), hook?.functions[0]?.params[1]]
  if (key && use.path === "event.args" && meant === "event.input") return rename(key, "input")
  const { node } = use
  const isInHook = output && node.start > output.end && node.end <= (output.parent?.end ?? 0)
  const movesArgs =
    use.path === "input.args" && meant === "output.args" && node.type === "MemberExpression" && !isWrite(use)
  return movesArgs && isInHook && output.type === "Identifier" ? [replace(node.object, output.name)] : undefined
}

const paths = new Map<Shape, Set<string>>()

function pathsIn(shape: Shape): Set<string> {
  let known = paths.get(shape)
  if (!known) {
    const all = Object.entries(shape).flatMap(([name, fields]) => fields.split(" ").map((each) => `${name}.${each}`))
    paths.set(shape, (known = new Set(all)))
  }
  return known
}

function meantBy(path: string, shape: Shape): string | undefined {
  const [root = "", field = ""] = path.split(".")
  const close = closestName(field, shape[root]?.split(" ") ?? [])
  const choices = [
    ...(MEANT.get(field) ?? []),
    `${root}.${close}`,
    ...Object.keys(shape).map((name) => `${name}.${field}`),
  ]
  return choices.find((choice) => pathsIn(shape).has(choice))
}

/** A plugin may keep notes of its own on the object, test a field's type first, or fall back to the right field. */
function isDeliberate(same: Use[], meant: string | undefined, uses: readonly Use[]): boolean {
  if (same.some(isWrite)) return !same.every(isWrite)
  const holders = same.map(({ node }) => holderOf(node))
  if (!meant) return holders.some((holder) => holder?.type === "UnaryExpression" && holder.operator === "typeof")
  const reliesOnIt = holders.some((holder) => holder?.type === "MemberExpression" && !holder.optional)
  return (
    uses.some(({ path }) => path === meant) &&
    (!reliesOnIt || holders.some((holder) => holder?.type === "LogicalExpression"))
  )
}

function* faultsIn(api: Generation, shape: Shape, uses: readonly Use[], hook?: Hook): Iterable<Fault> {
  const right = pathsIn(shape)
  const members = uses.filter(
    (use) => !right.has(use.path) && !use.shared && keyNode(use) && /^\w+\.\w+$/.test(use.path),
  )
  if (members.length === 0) return
  for (const path of new Set(members.map((use) => use.path))) {
    const [root = "", field = ""] = path.split(".")
    const fields = shape[root]?.split(" ")
    if (!fields || field in Object.prototype) continue
    const [same, meant] = [members.filter((use) => use.path === path), meantBy(path, shape)]
    if (isDeliberate(same, meant, uses)) continue
    const isOptional = !meant && same.some(({ node }) => holderOf(node)?.type === "LogicalExpression")
    for (const use of same) {
      const toBlock = hook?.name === "tool.execute.before" && isWrite(use) ? "Throw to block the call. " : ""
      yield {
        at: use.node,
        severity: isOptional ? "warning" : undefined,
        message: `${hook ? `In "${hook.name}"` : "In an event"}, ${HOST[api]} has no ${path}`,
        consequence: isWrite(use)
          ? "Setting it does nothing."
          : "It is undefined: a test on it never matches, and taking a member of it throws.",
        fix: meant ? `Use ${meant}.` : `${toBlock}The ${root} has ${fields.join(", ")}.`,
        edits: edits(use, meant, hook),
      }
    }
  }
}

export default {
  id: "unknown-field",
  severity: "error",
  summary: "A hook reads or sets a field that it is not given, such as `input.args`",
  *check({ hooks, listeners }) {
    for (const hook of hooks) {
      const shapes = FIELDS[hook.api]
      if (Object.hasOwn(shapes, hook.name)) yield* faultsIn(hook.api, shapes[hook.name] ?? {}, hook.uses, hook)
    }
    for (const { api, uses } of listeners) yield* faultsIn(api, EVENT_FIELDS[api], uses)
  },
} satisfies Rule
