import type { Bridge } from "../bridge.ts"
import { bridgeAuth } from "./auth.ts"
import { bridgeModels } from "./models.ts"

/** As on OpenCode 1, a provider's models are listed before its loader is shown them. */
export async function bridgeProviders(bridge: Bridge): Promise<void> {
  await bridgeModels(bridge)
  await bridgeAuth(bridge)
}
