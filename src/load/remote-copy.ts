// What OpenCode 2 fetches is copied to a file, so that the commands and OpenCode 1 are bound by it too.
import { existsSync, readFileSync } from "node:fs"
import path from "node:path"
import { userFolder } from "../platform/folders.ts"
import type { Env } from "./options.ts"

export const COPY_VERSION = 1

/** The policies and switches of a config that OpenCode 2 fetched. */
export interface RemoteConfig {
  url: string
  /** The sign-in that it was fetched with, if it is an organisation's. */
  account?: string
  config: Record<string, unknown>
}

export const copyFile = (env: Env): string => path.join(userFolder("data", env), "plugspan", "remote-policies.json")

/** The remote configs in OpenCode 2's order: the organisation's, then those of `.well-known` addresses. */
export function readCopy(env: Env): RemoteConfig[] {
  if (!existsSync(copyFile(env))) return []
  const { version, configs } = JSON.parse(readFileSync(copyFile(env), "utf8"))
  if (version !== COPY_VERSION) throw new Error(`its format has the version ${version}`)
  return configs
}
