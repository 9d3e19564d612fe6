import { V2_HOOKS, V2_PROMISED_HOOKS } from "../contract/hooks.ts"
import type * as V2 from "../contract/v2.ts"
import { closestName } from "../contract/spelling.ts"
import type { V2Host } from "./host.ts"
import { Registry, type RunningPlugin } from "./running.ts"

interface Hook {
  owner: RunningPlugin
  callback: (event: object) => unknown
  providerID?: string
}

function whyItNeverFires(domain: string, name: string, host: V2Host): string | undefined {
  const known = V2_HOOKS[domain] ?? []
  if (known.includes(name) || V2_PROMISED_HOOKS[domain]?.includes(name)) {
    const fires = known.includes(name) && (host.fires?.(`${domain}.${name}`) ?? true)
    return fires ? undefined : `its ${domain} hook "${name}" never fires on ${host.name}`
  }
  const meant = closestName(String(name), known)
  return `there is no ${domain} hook named "${name}"${meant ? `; did you mean "${meant}"?` : ""}`
}

/** The registered hooks, named by domain and hook: "tool.execute.before", "session.context". */
export class Hooks {
  #registry: Registry<Hook>
  #host: V2Host

  constructor(host: V2Host, onChange: () => void) {
    this.#host = host
    this.#registry = new Registry(onChange)
  }

  register(domain: string, name: string, hook: Hook): V2.Registration {
    if (typeof hook.callback !== "function") throw new TypeError(`ctx.${domain}.hook("${name}") needs a function`)
    const fault = whyItNeverFires(domain, name, this.#host)
    if (fault) hook.owner.report(fault)
    return this.#registry.add(`${domain}.${name}`, hook)
  }

  /** The plugins that have this hook, in order. */
  users(name: string): string[] {
    return [...new Set(this.#registry.get(name).map(({ owner }) => owner.plugin.name))]
  }

  has(name: string): boolean {
    return this.#registry.get(name).length > 0
  }

  async trigger<Event extends object>(name: string, event: Event): Promise<Event> {
    const { tracer } = this.#host
    for (const { owner, callback, providerID } of this.#registry.get(name)) {
      if (providerID !== undefined && providerID !== (event as { model?: Partial<Hook> }).model?.providerID) continue
      if (!tracer) await callback(event)
      else
        await tracer({ plugin: owner.plugin.name, hook: name, args: [event] }, async () => void (await callback(event)))
    }
    return event
  }
}
