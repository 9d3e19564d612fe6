import type { Plugin } from "../model/plugins.ts"
import type { Fault, Rule } from "../rule.ts"
import { gather } from "../syntax/gather.ts"
import { awaitedFunctions, isAwaited } from "../syntax/calls.ts"
import { callOf, enclosingFunction, type Fn, holderOf, type Node, ownNodes } from "../syntax/nodes.ts"
import { functionsOf, originOf } from "../syntax/values.ts"
import { CLIENT_METHODS } from "../model/client.ts"

/** The routes that OpenCode 1 answers before the project has started. */
const ANSWERED_EARLY = /^(app\.log|auth\.set|global\.event)$/

function* clientWaits({ uses, functions, hooks }: Plugin): Iterable<Fault> {
  const calls = gather(uses, ({ node, path, via }) => {
    const method = path.startsWith("ctx.client.") && path.slice("ctx.client.".length)
    const call = method && CLIENT_METHODS.has(method) && !ANSWERED_EARLY.test(method) && callOf(node)
    return call && isAwaited(call) ? [{ call, method, via }] : []
  })
  if (calls.length === 0) return
  const starting = awaitedFunctions([
    ...functions,
    ...gather(hooks, (hook) => (hook.name === "config" ? hook.functions : [])),
  ])
  for (const { call, method, via } of calls) {
    if (![call, ...via].every((each) => starting.has(enclosingFunction(each) as Fn))) continue
    yield {
      at: call.callee,
      message: `The plugin waits for client.${method}() while OpenCode 1 is starting`,
      consequence: "The answer comes only once every plugin has started, so OpenCode 1 hangs.",
      fix: "Do not await it in the factory or the config hook: call it from a later hook, or let it run with void.",
    }
  }
}

function hasExit(loop: Node, fn: Fn): boolean {
  const exits = gather(["BreakStatement", "ReturnStatement", "ThrowStatement"] as const, (type): Node[] =>
    ownNodes(fn, type),
  )
  return exits.some(({ start }) => start > loop.start && start < loop.end)
}

function endlessWaits(fn: Fn, streams: Set<Node | undefined>): Node[] {
  const promises = ownNodes(fn, "NewExpression").filter((node) => {
    const [executor] = originOf(node.callee) === "global:Promise" ? functionsOf(node.arguments[0]) : []
    return executor?.params.length === 0 && isAwaited(node)
  })
  const loops = ownNodes(fn, "WhileStatement").filter(({ test }) => test.type === "Literal" && test.value)
  const listeners = ownNodes(fn, "ForOfStatement").filter((loop) => streams.has(loop))
  return [...promises, ...[...loops, ...listeners].filter((loop) => !hasExit(loop, fn))]
}

export default {
  id: "startup-hang",
  severity: "error",
  summary: "A factory or `setup` waits for something that cannot come",
  *check({ plugins }) {
    for (const plugin of plugins) {
      if (plugin.api === "v1") yield* clientWaits(plugin)
      const streams = new Set(
        plugin.uses.filter(({ path }) => path === "ctx.event.subscribe.()").map(({ node }) => holderOf(node)),
      )
      for (const at of gather([...awaitedFunctions(plugin.functions)], (fn) => endlessWaits(fn, streams))) {
        yield {
          at,
          message: `${plugin.api === "v1" ? "The factory" : "setup"} waits here for ever`,
          consequence: "OpenCode has no timeout for it, so the plugins after this one never load.",
          fix: "Run it in the background, as in void (async () => { … })(), and return.",
        }
      }
    }
  },
} satisfies Rule
