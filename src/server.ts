// What both OpenCodes load. OpenCode 1 calls `server`, OpenCode 2 `effect`.
// Each `import()` waits for a busy event loop, so all that a start with nothing to bridge needs is imported up front.
import { serveOnV2 } from "./bridge/v1-on-v2/serve.ts"
import { serveOnV1 } from "./bridge/v2-on-v1/server.ts"
import { causeOf } from "./contract/reporter.ts"
import type * as V1 from "./contract/v1.ts"
import type * as V2 from "./contract/v2.ts"
import { effectEntry, type V2Host } from "./portable/on-v2.ts"
import type { HostReporter } from "./portable/reporter.ts"

async function builtins(options: unknown, reporter: HostReporter): Promise<V2.Plugin[]> {
  if (Object.keys(options ?? {}).length === 0) return []
  return (await import("./plugins/index.ts")).enabledPlugins(options, reporter)
}

async function startOnV2(host: V2Host): Promise<V2.Cleanup> {
  const { options, reporter } = host
  // Built-ins start last, so that the guard sees calls and results as bridged plugins leave them.
  const [stopBridge, plugins] = await Promise.all([serveOnV2(host), builtins(options, reporter)])
  const cleanups = new Map<string, V2.Cleanup | void>([["plugspan", stopBridge]])
  const attempt = async (subject: string, job: () => unknown): Promise<void> => {
    try {
      await job()
    } catch (error) {
      reporter.problem({ subject, cause: causeOf(error) })
    }
  }
  for (const plugin of plugins)
    await attempt(plugin.id, async () => cleanups.set(plugin.id, await plugin.setup(await host.connect())))
  return async () => {
    for (const [id, cleanup] of [...cleanups].toReversed()) await attempt(id, () => cleanup?.())
  }
}

const server: V1.Factory = (input, options) => serveOnV1(input, options, (reporter) => builtins(options, reporter))

export default {
  id: "plugspan",
  server,
  effect: effectEntry("plugspan", (host) => host.reporter.together(() => startOnV2(host))),
}
