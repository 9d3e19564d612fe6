import { createHash } from "node:crypto"
import type { Reporter } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import { reporterOnV1, whileStarting } from "../../portable/on-v1.ts"
import { startsOnV2 } from "./starts.ts"
import { type DualPlugin, LINK, type Link, type V1Definition } from "./types.ts"

const linked =
  (factory: V1.Factory, link: Link): V1.Factory =>
  (input, options) =>
    // OpenCode 1 gives every plugin the same input, whose `serverUrl` is a getter.
    factory(
      Object.defineProperties({ [LINK]: link }, Object.getOwnPropertyDescriptors(input)) as unknown as V1.Input,
      options,
    )

async function startOnV1(factory: V1.Factory, ...args: Parameters<V1.Factory>): Promise<V1.Hooks> {
  const link: Link = { companions: [] }
  const own = await linked(factory, link)(...args)
  const companions = await Promise.all(link.companions ?? [])
  link.companions = undefined
  if (companions.length === 0) return own
  const ofAll = (name: "config" | "event" | "dispose") => async (value?: unknown) => {
    await Promise.all([...companions, own].map(async (hooks) => hooks?.[name]?.(value as never)))
  }
  return { ...own, config: ofAll("config"), event: ofAll("event"), dispose: ofAll("dispose") }
}

async function startOnV2(id: string, factory: V1.Factory, ctx: V2.Context, reporter: Reporter): Promise<V2.Cleanup> {
  const { bridgeV1OnV2 } = await import("../v1-on-v2/index.ts")
  const readConfig = async (): Promise<V1.Config> => (await import("./user-config.ts")).userConfigAt(ctx.location)
  const bridge = bridgeV1OnV2(ctx, { reporter, readConfig })
  // OpenCode 1 passes no options where there are none.
  const options = Object.keys(ctx.options).length > 0 ? ctx.options : undefined
  await bridge.load([{ name: id, file: import.meta.url, options, factories: [linked(factory, { ctx })] }])
  return () => bridge.stop()
}

/** Both OpenCodes need an id that no other plugin has. */
function idOf(factory: V1.Factory): string {
  return `${factory.name || "plugin"}.${createHash("sha256").update(String(factory)).digest("hex").slice(0, 8)}`
}

/** `dual` for an OpenCode 1 plugin. A bundle that uses only this leaves the other bridge out. */
export function dualFromV1(definition: V1Definition): DualPlugin {
  const { id, server: factory } =
    typeof definition === "function" ? { id: idOf(definition), server: definition } : definition
  return {
    id,
    server: (input, options) => whileStarting(reporterOnV1(input, id), () => startOnV1(factory, input, options)),
    ...startsOnV2(id, (ctx, reporter) => startOnV2(id, factory, ctx, reporter)),
  }
}
