import type { Auth } from "@opencode-ai/sdk/v2"
import { START_DEADLINE_MS } from "../../../contract/plugins.ts"
import { causeOf } from "../../../contract/reporter.ts"
import { settlesWithin } from "../../../platform/deadline.ts"
import type { Bridge } from "../bridge.ts"
import { credentialOf } from "./credentials.ts"
import { follow } from "./follow.ts"

/**
 * Runs `load` now, and again when the user signs in to the provider, signs out or switches accounts. Each time the
 * providers are then reloaded. A failure is reported in the name of the plugin's hook.
 */
export async function onEachAccount(
  bridge: Bridge,
  { providerID, plugin, hook }: { providerID: string; plugin: string; hook: string },
  load: (auth: Auth | undefined) => Promise<void>,
): Promise<void> {
  const { ctx, reporter } = bridge
  const report = (cause: string): void => reporter.problem({ subject: plugin, cause: `its ${hook} ${cause}` })
  let loaded: string | undefined
  let queue = Promise.resolve()

  async function loadIfChanged(): Promise<void> {
    const { id, auth } = await credentialOf(ctx, providerID)
    const account = `${id} ${auth?.type === "api" ? auth.key : auth?.type}`
    if (account === loaded) return
    loaded = account
    await load(auth)
    await ctx.provider.reload()
  }

  async function catchUp(): Promise<void> {
    const loading = loadIfChanged().catch((error) => report(`failed: ${causeOf(error)}`))
    if (!(await settlesWithin(START_DEADLINE_MS, loading))) report(`did not finish in ${START_DEADLINE_MS / 1000} s`)
  }

  const check = (): Promise<void> => (queue = queue.then(catchUp))
  follow(bridge, ["credential.updated", "credential.switched"], check)
  // OpenCode 1's file sends no event, and a prompt may overtake one.
  await ctx.session.hook("prompt", check)
  await check()
}
