import { causeOf } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"
import { CATALOGS, type Editors, type States } from "./editors.ts"
import type { V2Host } from "./host.ts"
import { Registry, type RunningPlugin } from "./running.ts"

export type Domain = keyof States
type Transform = { owner: RunningPlugin; callback: (editor: never) => unknown; rank?: number }

export const isDomain = (name: string): name is Domain => Object.hasOwn(CATALOGS, name)

/** Tools, agents and the rest. Each is rebuilt from nothing, by replaying every transform, when next asked for. */
export class Catalogs {
  #transforms = new Registry<Transform>((domain) => this.reload(domain as Domain))
  #built: Partial<States> = {}
  #replaying = false
  #host: V2Host
  #onChange: (domain: Domain) => void

  constructor(host: V2Host, onChange: (domain: Domain) => void) {
    this.#host = host
    this.#onChange = onChange
  }

  register(domain: Domain, transform: Transform): V2.Registration {
    if (typeof transform.callback !== "function") throw new TypeError(`ctx.${domain}.transform needs a function`)
    // On OpenCode 2 a transform that another one registers goes after all the rest.
    return this.#transforms.add(domain, this.#replaying ? { ...transform, rank: Number.MAX_SAFE_INTEGER } : transform)
  }

  /** The plugins that transform this catalog, in order. */
  users(domain: Domain): string[] {
    return [...new Set(this.#transforms.get(domain).map(({ owner }) => owner.plugin.name))]
  }

  reload(domain: Domain): void {
    delete this.#built[domain]
    if (domain === "provider") delete this.#built.model
    this.#onChange(domain)
  }

  /** The same object until something changes. */
  get<Name extends Domain>(domain: Name): States[Name] {
    return (this.#built[domain] ??= this.#build(domain))
  }

  /** The catalog as the host alone fills it. */
  seeded<Name extends Domain>(domain: Name): States[Name] {
    const state = CATALOGS[domain].empty(() => this.get("provider"))
    const seed = this.#host.seeds?.[domain] as ((editor: Editors[Name]) => void) | undefined
    seed?.(CATALOGS[domain].editor(state))
    return state
  }

  #build<Name extends Domain>(domain: Name): States[Name] {
    const state = this.seeded(domain)
    const transforms = this.#transforms.get(domain)
    for (const { owner, callback } of transforms) {
      const failed = (error: unknown): string => `its ${domain} transform threw: ${causeOf(error)}`
      try {
        this.#replaying = true
        const result = callback(CATALOGS[domain].editor(state, owner) as never)
        if (result instanceof Promise) result.catch((error) => owner.report(failed(error)))
      } catch (error) {
        // As on OpenCode 2, this disables the whole plugin, and the catalog is built without it.
        owner.report((owner.failure = `${failed(error)}, so it is disabled`))
        owner.release()
      } finally {
        this.#replaying = false
      }
      if (transforms !== this.#transforms.get(domain)) return this.#build(domain)
    }
    return state
  }
}
