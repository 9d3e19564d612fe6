import type { V1Plugin } from "../contract/plugins.ts"
import { causeOf, type Reporter } from "../contract/reporter.ts"
import type * as V1 from "../contract/v1.ts"
import { settlesWithin, START_TURN_MS } from "../platform/deadline.ts"
import { checkedHooks } from "./check.ts"

export interface RunningPlugin {
  plugin: V1Plugin
  /** What each of its factories returned. */
  hooks: V1.Hooks[]
  startMs: number
}

export async function stopPlugin(running: RunningPlugin, reporter: Reporter, deadlineMs: number): Promise<void> {
  const report = (cause: string): void => reporter.problem({ subject: running.plugin.name, cause })
  for (const hooks of running.hooks) {
    const disposed = (async () => hooks.dispose?.())().catch((error) => report(`dispose threw: ${causeOf(error)}`))
    if (!(await settlesWithin(deadlineMs, disposed))) report(`dispose did not finish in ${deadlineMs / 1000} s`)
  }
}

async function startPlugin(
  plugin: V1Plugin,
  input: V1.Input,
  reporter: Reporter,
  deadlineMs: number,
): Promise<RunningPlugin> {
  const began = performance.now()
  const report = (cause: string): void => reporter.problem({ subject: plugin.name, cause })
  const results: (V1.Hooks | undefined)[] = []
  const attempts: Promise<void>[] = []
  let overdue = false
  for (const [index, factory] of plugin.factories.entries()) {
    const label = plugin.factories.length > 1 ? `its export ${factory.name}` : "it"
    const attempt = (async () => {
      const hooks = checkedHooks(await factory(input, plugin.options), plugin.factories.length === 1, report)
      if (overdue) await hooks?.dispose?.()
      else results[index] = hooks
    })().catch((error) => report(`${label} threw while starting: ${causeOf(error)}`))
    attempts.push(attempt)
    await settlesWithin(START_TURN_MS, attempt)
  }
  overdue = !(await settlesWithin(deadlineMs - (performance.now() - began), Promise.all(attempts)))
  if (overdue) report(`it did not start in ${deadlineMs / 1000} s`)
  return { plugin, hooks: results.filter((hooks) => hooks !== undefined), startMs: performance.now() - began }
}

/** Runs every factory. One that fails is reported and contributes no hooks. */
export async function startPlugins(
  plugins: readonly V1Plugin[],
  inputFor: (plugin: V1Plugin) => V1.Input,
  reporter: Reporter,
  deadlineMs: number,
): Promise<RunningPlugin[]> {
  const starts: Promise<RunningPlugin>[] = []
  for (const plugin of plugins) {
    const start = startPlugin(plugin, inputFor(plugin), reporter, deadlineMs)
    starts.push(start)
    await settlesWithin(START_TURN_MS, start)
  }
  return Promise.all(starts)
}
