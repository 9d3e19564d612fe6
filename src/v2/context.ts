import { REPORTER } from "../contract/dual.ts"
import { V2_HOOKS } from "../contract/hooks.ts"
import { V2_METHODS } from "../contract/methods.ts"
import type * as V2 from "../contract/v2.ts"
import { isDomain } from "./catalogs.ts"
import type { SubscribeOptions } from "./events.ts"
import type { Caller } from "./host.ts"
import type { RunningPlugin } from "./running.ts"
import type { V2Runtime } from "./runtime.ts"
import type { Storage } from "./storage.ts"

export type Method = (...args: never[]) => unknown
type Tree = { [name: string]: Tree }

/** Builds the domains of a `ctx`. `ctx.rpc` is a method with methods of its own. */
export function domainsOf(methodAt: (path: string) => Method): object {
  const root = { rpc: methodAt("rpc") } as unknown as Tree
  for (const path of V2_METHODS) {
    const names = path.split(".")
    const parent = names.slice(0, -1).reduce((node, name) => (node[name] ??= {}), root)
    parent[names.at(-1) as string] = methodAt(path) as unknown as Tree
  }
  return root
}

/** The methods that the runtime answers itself. */
function ownMethod(path: string, runtime: V2Runtime, owner: RunningPlugin): Method | undefined {
  const [domain = "", name] = path.split(".")
  if (name === "hook" && domain !== "aisdk" && domain in V2_HOOKS) {
    return async (hook: string, callback: () => unknown, options?: { providerID?: string }) =>
      runtime.hooks.register(domain, hook, { owner, callback, providerID: options?.providerID })
  }
  if (isDomain(domain) && name === "transform") {
    return async (callback: () => unknown) => runtime.catalogs.register(domain, { owner, callback })
  }
  if (isDomain(domain) && name === "reload") return async () => runtime.catalogs.reload(domain)
  if (domain === "storage") {
    return async (...args: [never, never]) => {
      const { openStorage } = await import("./storage.ts")
      return openStorage(runtime.host.storageFolder, owner.plugin.definition.id)[name as keyof Storage](...args)
    }
  }
  if (path === "event.subscribe") return (options?: SubscribeOptions) => runtime.events.subscribe(owner, options)
  if (path === "tool.list") return async () => [...runtime.catalogs.get("tool").values()]
  if (path === "plugin.list") return async () => runtime.located(runtime.plugins.map(infoOf))
  return undefined
}

function infoOf({ plugin, failure }: RunningPlugin): object {
  return {
    id: plugin.definition.id,
    source: { type: "local", path: plugin.file },
    features: { server: true },
    state: failure ? { status: "failed", error: failure } : { status: "active" },
  }
}

export function createContext(runtime: V2Runtime, owner: RunningPlugin, park: Caller["park"]): V2.Context {
  const { host } = runtime
  const caller = { plugin: owner.plugin.name, park }

  function refuse(path: string): never {
    const { id } = owner.plugin.definition
    const message = `${caller.plugin}${id === caller.plugin ? "" : ` (${id})`}: ctx.${path} is not available on ${host.name}`
    host.reporter.log("warn", `plugspan: ${message}`)
    throw new Error(message)
  }
  function hostMethod(path: string): Method {
    if (path === "rpc") return () => refuse(path)
    return async (input?: object) => (host.methods[path] ?? refuse(path))((input ?? {}) as never, caller)
  }

  return {
    [REPORTER]: host.reporter,
    app: host.app,
    location: host.location,
    options: owner.plugin.options ?? {},
    ...domainsOf((path) => ownMethod(path, runtime, owner) ?? hostMethod(path)),
  } as object as V2.Context
}
