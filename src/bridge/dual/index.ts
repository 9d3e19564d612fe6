import { dualFromV1 } from "./from-v1.ts"
import { dualFromV2 } from "./from-v2.ts"
import type { DualPlugin, V1Definition, V2Definition } from "./types.ts"

/** Turns a plugin of either generation into a default export that runs on both OpenCodes, once on each. */
export function dual(definition: V1Definition | V2Definition): DualPlugin {
  if (typeof definition === "function") return dualFromV1(definition)
  const has = (member: string): boolean => typeof Reflect.get(Object(definition), member) === "function"
  const [onV1, onV2] = [has("server"), has("setup") || has("effect")]
  if (!onV1 && !onV2)
    throw new TypeError("dual() takes { id, setup }, { id, effect }, { id, server } or an OpenCode 1 plugin function")
  if (typeof definition.id !== "string" || definition.id === "") throw new TypeError("dual() needs a plugin with an id")
  // Two halves written by hand need no bridge, only what the helpers rely on.
  if (onV1 && onV2) {
    const { server } = dualFromV1(definition as V1Definition)
    return { ...definition, ...dualFromV2(definition as V2Definition), server }
  }
  return onV1 ? dualFromV1(definition as V1Definition) : dualFromV2(definition as V2Definition)
}
