import { setTimeout as sleep } from "node:timers/promises"
import type { Auth } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import type { ClientCall, Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { availableProviders, configuredProvider, providerRecords } from "./catalog.ts"
import { credentialOf, IN_FILE } from "./credentials.ts"
import { methodID } from "./sign-in.ts"

const SECRETS: Record<Auth["type"], string[]> = {
  api: ["key"],
  oauth: ["access", "refresh"],
  wellknown: ["key", "token"],
}

const POLL_MS = 200

/** The latest sign-in that a plugin began, by provider. */
const attempts = new WeakMap<Bridge, Record<string, string>>()

/** The routes for providers and their credentials. */
export function providerRoutes(bridge: Bridge): Routes {
  const { ctx, runtime } = bridge

  async function defaultModels(providers: readonly V1.Provider[]): Promise<Record<string, string>> {
    const { data: chosen } = await ctx.model.default()
    const firsts = providers.flatMap(({ id, models }) =>
      Object.keys(models)
        .slice(0, 1)
        .map((model) => [id, model]),
    )
    return { ...Object.fromEntries(firsts), ...(chosen && { [chosen.providerID]: chosen.id }) }
  }

  return {
    async "config.providers"() {
      const providers = await availableProviders(bridge)
      return { providers, default: await defaultModels(providers) }
    },
    async "provider.list"() {
      const available = await availableProviders(bridge)
      const connected = available.map(({ id }) => id)
      const records = await providerRecords(bridge)
      const others = records.filter(({ provider }) => !connected.includes(provider.id))
      const all = [...available, ...others.map(({ provider }) => configuredProvider(bridge, provider.id, records))]
      return { all, default: await defaultModels(all), connected }
    },
    "provider.auth": () =>
      Object.fromEntries(runtime.provided("auth").map(({ value }) => [value.provider, value.methods ?? []])),
    async "provider.oauth.authorize"({
      path: { id: integrationID },
      body,
    }: ClientCall<{ method: number; inputs?: Record<string, string> }>) {
      const { data } = await ctx.integration.oauth.connect({
        integrationID,
        methodID: methodID(body.method),
        answer: body.inputs ?? {},
      })
      attempts.set(bridge, { ...attempts.get(bridge), [integrationID]: data.attemptID })
      return { url: data.url, method: data.mode, instructions: data.instructions }
    },
    async "provider.oauth.callback"({ path: { id: integrationID }, body: { code } }: ClientCall<{ code?: string }>) {
      const attempt = { integrationID, attemptID: attempts.get(bridge)?.[integrationID] ?? "" }
      if (!attempt.attemptID) throw new Error(`no sign-in to ${integrationID} has begun`)
      if (code) await ctx.integration.oauth.complete({ ...attempt, code })
      // OpenCode 2 lets an attempt expire, so this ends.
      for (; ; await sleep(POLL_MS, undefined, { ref: false })) {
        const { data } = await ctx.integration.oauth.status(attempt)
        if (data.status === "complete") return true
        if (data.status !== "pending") throw new Error(data.status === "failed" ? data.message : "the sign-in expired")
      }
    },
    async "auth.set"({ path: { id }, body: auth }: ClientCall<Auth>) {
      const missing = (SECRETS[auth.type] ?? ["type"]).find(
        (name) => !SECRETS[auth.type] || typeof Reflect.get(auth, name) !== "string",
      )
      if (missing) throw new Error(`the credential has no valid ${missing}`)
      const credential = await credentialOf(ctx, id)
      const isBridged = runtime.provided("auth").some(({ value }) => value.provider === id)
      const isKnown = async (): Promise<boolean> => (await ctx.integration.list()).data.some((each) => each.id === id)
      // Without an `auth` hook OpenCode 2 sends the requests, and it looks only among its own credentials.
      if (auth.type !== "api" || isBridged || !(await isKnown())) await credential.save(auth)
      else if (credential.id === IN_FILE || credential.auth?.type !== "api" || credential.auth.key !== auth.key)
        await ctx.integration.connect.key({ integrationID: id, key: auth.key })
      return true
    },
  }
}
