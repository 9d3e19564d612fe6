import { setImmediate } from "node:timers/promises"
import { causeOf } from "../../contract/reporter.ts"
import type * as V2 from "../../contract/v2.ts"
import type { Bridge } from "./bridge.ts"

interface Domain<Editor> {
  transform(edit: (editor: Editor) => void): Promise<V2.Registration>
}

/**
 * Edits a domain before OpenCode 2 applies the user's config and policies to it.
 * A transform that throws makes OpenCode 2 drop plugspan with every guard in it, so a failure is only reported.
 */
export function transform<Editor>(
  bridge: Bridge,
  domain: Domain<Editor>,
  edit: (editor: Editor) => void,
): Promise<V2.Registration> {
  return domain.transform((editor) => {
    try {
      edit(editor)
    } catch (error) {
      bridge.reporter.problem({ subject: "plugspan", cause: `OpenCode refused a plugin's setting: ${causeOf(error)}` })
    }
  })
}

/**
 * Edits a domain after the user's config, as a `config` hook does on OpenCode 1. This also comes after the user's
 * policies, so the edit must not add what a policy may have removed.
 *
 * OpenCode 2 replays transforms in the order of their registration and registers its own after every plugin's.
 * So each replay moves the edit to the end, and OpenCode 2 starts that replay over.
 */
export async function transformLast<Editor>(
  bridge: Bridge,
  domain: Domain<Editor>,
  edit: (editor: Editor) => void,
): Promise<void> {
  let current: V2.Registration | undefined
  let moving: Promise<void> | undefined
  let turn = 0
  let stopped = false

  async function move(): Promise<void> {
    const mine = ++turn
    const previous = current
    ;[current] = await Promise.all([
      transform(bridge, domain, (editor) => void (mine === turn && edit(editor))),
      previous?.dispose(),
    ])
    // The replays that this move causes, and those of others who move too, are over by then.
    await setImmediate()
  }

  bridge.onStop(async () => {
    stopped = true
    await moving
    await current?.dispose()
  })
  await domain.transform(() => {
    if (moving || stopped) return
    // Set first, because registering replays this callback at once.
    moving = Promise.resolve()
    moving = move()
      .catch((error) => bridge.reporter.log("warn", `plugspan: a transform was not registered: ${causeOf(error)}`))
      .finally(() => (moving = undefined))
  })
}
