import type * as V2 from "../../contract/v2.ts"

type Register = (...args: never[]) => Promise<V2.Registration>
type Callback = (event: object) => unknown

export interface Registrations {
  /** The context, with every hook and transform noted for the next `replace` to dispose. */
  ctx: V2.Context
  onStop(undo: () => unknown): void
  /** Registers anew, and only then disposes what was there, so that no call slips through in between. */
  replace(register: () => Promise<void>): Promise<void>
}

export function trackRegistrations(host: V2.Context, onError: (error: unknown) => void): Registrations {
  let undos: (() => unknown)[] = []
  // While two sets of hooks overlap, each event belongs to the set that sees it first.
  const owners = new WeakMap<object, unknown>()
  let overlapped = false

  const noting =
    (register: Register) =>
    async (...args: unknown[]): Promise<V2.Registration> => {
      const list = undos
      const registration = await register(...(args as never[]))
      list.push(() => registration.dispose())
      return registration
    }
  const hooking =
    (register: Register) =>
    (name: string, callback: Callback, options?: unknown): Promise<V2.Registration> => {
      const set = undos
      const once: Callback = (event) => {
        if (overlapped && (owners.get(event) ?? owners.set(event, set).get(event)) !== set) return
        return callback(event)
      }
      return noting(register)(name, once, options)
    }
  const tracked = (domain: { hook?: Register; transform?: Register }): object => ({
    ...domain,
    ...(domain.hook && { hook: hooking(domain.hook) }),
    ...(domain.transform && { transform: noting(domain.transform) }),
  })
  const domains = Object.entries(host).filter(
    ([name, domain]) => name !== "options" && (domain?.hook || domain?.transform),
  )

  return {
    ctx: { ...host, ...Object.fromEntries(domains.map(([name, domain]) => [name, tracked(domain)])) },
    onStop: (undo) => void undos.push(undo),
    async replace(register) {
      const old = undos
      undos = []
      overlapped ||= old.length > 0
      await register()
      for (const undo of old.toReversed()) await (async () => undo())().catch(onError)
    },
  }
}
