// OpenCode 1 also starts the OpenCode 2 plugins that it finds, with a context that has no tools, sessions or events.
import type { V2Plugin } from "./plugins.ts"

type Definition = V2Plugin["definition"]
type Start = (ctx: object) => unknown

const guarded = new WeakSet<object>()

export const isStrayStart = (ctx: object): boolean => !("tool" in ctx)

/** OpenCode 1 needs some effect back from an `effect` member, and this one changes nothing. */
export const idleEffect = (ctx: object): unknown =>
  (ctx as { skill: { transform(edit: () => void): unknown } }).skill.transform(() => {})

/** The definition's `setup` or `effect`, made to do nothing on such a start. */
function guardedStarts(definition: Definition): Pick<Definition, "setup" | "effect"> {
  const starts = (["setup", "effect"] as const).flatMap((name) => {
    const start = definition[name] as Start | undefined
    if (typeof start !== "function" || guarded.has(start)) return start ? [[name, start]] : []
    const guard: Start = (ctx) =>
      isStrayStart(ctx) ? name === "effect" && idleEffect(ctx) : start.call(definition, ctx)
    guarded.add(guard)
    return [[name, guard]]
  })
  return Object.fromEntries(starts)
}

/** Guards the very object that OpenCode 1 will find, unless it is frozen. */
export function ignoreStrayStart(definition: Definition): void {
  for (const [name, start] of Object.entries(guardedStarts(definition))) Reflect.set(definition, name, start)
}
