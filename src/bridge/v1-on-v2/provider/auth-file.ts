// OpenCode 1's credentials: one JSON object, by provider.
import { existsSync } from "node:fs"
import path from "node:path"
import type { Auth } from "@opencode-ai/sdk/v2"
import { causeOf } from "../../../contract/reporter.ts"
import { parseQuickly, readText } from "../../../load/documents.ts"
import { opencodeFolder } from "../../../load/places.ts"
import { writeAtomically } from "../../../platform/atomic-write.ts"

const authFile = (): string => path.join(opencodeFolder("data"), "auth.json")

export async function readAuthFile(): Promise<Record<string, Auth>> {
  const file = authFile()
  if (!existsSync(file)) return {}
  try {
    return parseQuickly(readText(file)) as Record<string, Auth>
  } catch (error) {
    throw new Error(`${file}: ${causeOf(error)}`)
  }
}

let writing: Promise<unknown> = Promise.resolve()

/** Replaces one entry and keeps the others. A file that cannot be read is left as it is. */
export function writeAuthEntry(providerID: string, auth: Auth): Promise<void> {
  const write = writing.then(async () =>
    writeAtomically(authFile(), JSON.stringify({ ...(await readAuthFile()), [providerID]: auth }, null, 2), 0o600),
  )
  writing = write.catch(() => {})
  return write
}
