import path from "node:path"
import { isSecretFile, isSecretName, mapStrings, maskCredentials, type Secrets } from "../secrets/index.ts"
import { filesChangedBy } from "../../translate/touched-files.ts"
import type { Entry } from "./format.ts"

const MASK = "[redacted]"
/** A credential that straddles the cut is still seen whole. */
const MASKED_PAST_THE_CUT = 1024
const LONGEST_INPUT = 64

export interface Redaction {
  secrets: Secrets
  directory: string
  longestText: number
}

/** The entry as a line, with no secret in it and a bounded length. */
export function lineOf(entry: Entry, { secrets, directory, longestText }: Redaction): string {
  function clean(text: string, key: string): string {
    if (text.length >= 4 && key !== "key" && isSecretName(key)) return MASK
    const masked = maskCredentials(text.slice(0, longestText + MASKED_PAST_THE_CUT))
    return text.length > longestText ? `${masked.slice(0, longestText)}… [${text.length} characters]` : masked
  }

  // What is being written to a secret file is not known as a secret yet.
  const files = filesChangedBy(entry.tool, entry.input)
  const writesSecrets = files.some((file) => isSecretFile(path.resolve(directory, file)))
  const input = writesSecrets ? { path: files.join(", "), content: MASK } : entry.input
  // After its first line, an error may quote the arguments.
  const error = writesSecrets ? entry.error?.split("\n", 1)[0] : entry.error
  try {
    const cleaned = mapStrings(secrets.redact({ error, input }), clean)
    const line = JSON.stringify({ ...entry, ...cleaned })
    if (line.length <= LONGEST_INPUT * longestText) return line
    return JSON.stringify({ ...entry, error: cleaned.error, input: clean(JSON.stringify(cleaned.input), "") })
  } catch {
    return JSON.stringify({ ...entry, error: undefined, input: "[not JSON, or nested too deeply]" })
  }
}
