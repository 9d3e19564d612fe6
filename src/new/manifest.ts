import path from "node:path"
import { type Json, readText } from "../load/documents.ts"
import { manifestIn } from "../load/sources.ts"
import { writeAtomically } from "../platform/atomic-write.ts"

/** Changes a folder's package.json, or makes one, keeping its indentation and line ends. */
export function editManifest(folder: string, change: (manifest: Json) => Json): void {
  const file = path.join(folder, "package.json")
  const manifest = manifestIn(folder)
  const text = manifest ? readText(file) : ""
  const changed = `${JSON.stringify(change(manifest ?? {}), null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`
  writeAtomically(file, text.includes("\r\n") ? changed.replaceAll("\n", "\r\n") : changed)
}
