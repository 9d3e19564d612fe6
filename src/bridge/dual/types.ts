import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"

export interface EffectPlugin {
  readonly id: string
  readonly effect: (ctx: never) => unknown
}

/** An OpenCode 1 plugin: a factory with an id, or the bare factory. */
export type V1Definition = { readonly id: string; readonly server: V1.Factory } | V1.Factory
export type V2Definition = V2.Plugin | EffectPlugin

/** A default export that both OpenCodes load. OpenCode 1 calls `server`, OpenCode 2 `effect`. */
export interface DualPlugin extends EffectPlugin {
  readonly server: V1.Factory
  readonly setup?: V2.Plugin["setup"]
}

/** What `dual` puts on the input of an OpenCode 1 plugin, so that `onTurn` can hear events. */
export const LINK = Symbol.for("plugspan.link")
export interface Link {
  /** On OpenCode 2, the context that the plugin runs on. */
  ctx?: V2.Context
  /** On OpenCode 1, hooks to run beside the plugin's own. Gone once the factory has returned. */
  companions?: Promise<V1.Hooks>[]
}
