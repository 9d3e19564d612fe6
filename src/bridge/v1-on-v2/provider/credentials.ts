import { createHash } from "node:crypto"
import type { CredentialValue } from "@opencode/client"
import type { Auth } from "@opencode-ai/sdk/v2"
import type * as V2 from "../../../contract/v2.ts"
import { credentialToV1 } from "../../../translate/credentials.ts"
import { readAuthFile, writeAuthEntry } from "./auth-file.ts"

/** The sign-in method that OpenCode 2 gives the tokens it copied from OpenCode 1 when it first ran. */
const COPIED = "oauth"
const VERSION = 1
export const IN_FILE = "auth.json"

/** A plugin cannot change a credential of OpenCode 2, so its newer value is kept beside it until that one changes. */
type Newer = { version: number; replaces: string; auth: Auth }

export interface Credential {
  /** Differs between accounts, and stays when tokens are refreshed. */
  id: string
  auth?: Auth
  save(auth: Auth): Promise<void>
}

async function storedByV2(ctx: V2.Context, id: string, original: Auth): Promise<Credential> {
  const key = `credential/${id}`
  const replaces = createHash("sha256").update(JSON.stringify(original)).digest("hex")
  const newer = (await ctx.storage.get(key)) as Newer | undefined
  return {
    id,
    auth: newer?.version === VERSION && newer.replaces === replaces ? newer.auth : original,
    save: (auth) => ctx.storage.set(key, { version: VERSION, replaces, auth } satisfies Newer),
  }
}

/**
 * The provider's active credential on OpenCode 2, or else its place in OpenCode 1's file. A refresh token often works
 * only once, so tokens that came from that file stay there, where both OpenCodes find the current ones.
 */
export async function credentialOf(ctx: V2.Context, providerID: string): Promise<Credential> {
  const inFile = async (): Promise<Credential> => ({
    id: IN_FILE,
    auth: (await readAuthFile())[providerID],
    save: (auth) => writeAuthEntry(providerID, auth),
  })
  const connection = await ctx.integration.connection.active(providerID)
  if (connection?.type !== "credential") return inFile()
  const value = (await ctx.integration.connection.resolve(connection)) as CredentialValue | undefined
  const original = value && credentialToV1(value)
  if (!original) return inFile()
  const source = value.type === "oauth" && value.methodID === COPIED ? await inFile() : undefined
  return source?.auth ? source : storedByV2(ctx, connection.id, original)
}
