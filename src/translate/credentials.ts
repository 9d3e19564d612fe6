import type { CredentialOAuth, CredentialValue } from "@opencode/client"
import type { ApiAuth, Auth, OAuth } from "@opencode-ai/sdk/v2"
import { defined } from "./records.ts"

/** A sign-in flow of OpenCode 2 can only end in tokens, so one that yields a key stores it as tokens with this mark. */
const HOLDS_KEY = "plugspan.key"

export function credentialToV2(auth: OAuth | ApiAuth, methodID: string): CredentialOAuth {
  if (auth.type === "api") {
    const metadata = { ...auth.metadata, [HOLDS_KEY]: true }
    return { type: "oauth", methodID, access: auth.key, refresh: "", expires: Number.MAX_SAFE_INTEGER, metadata }
  }
  const { type, access, refresh, expires, accountId, ...rest } = auth
  const metadata = defined({ ...rest, accountID: accountId as string })
  // OpenCode 2 takes only a safe, whole, non-negative number.
  const time = Math.min(Math.max(Math.trunc(expires) || 0, 0), Number.MAX_SAFE_INTEGER)
  return { type, methodID, access, refresh, expires: time, metadata }
}

export function credentialToV1(value: CredentialValue): Auth | undefined {
  const { [HOLDS_KEY]: holdsKey, ...metadata } = (value.metadata ?? {}) as Record<string, string>
  const asKey = (key: string): Auth => ({ type: "api", key, ...(Object.keys(metadata).length > 0 && { metadata }) })
  if (value.type === "key") return asKey(value.key)
  if (value.type !== "oauth") return undefined
  if (holdsKey) return asKey(value.access)
  const { accountID: accountId, ...rest } = metadata
  const { type, access, refresh, expires } = value
  return defined({ ...rest, type, access, refresh, expires, accountId })
}
