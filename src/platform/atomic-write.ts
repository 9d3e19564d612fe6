import fs from "node:fs"
import path from "node:path"

/** Replaces a file in one step. A link stays a link, and the file keeps its owner and, unless one is given, its mode. */
export function writeAtomically(name: string, content: string | Uint8Array, mode?: number): void {
  const old = fs.statSync(name, { throwIfNoEntry: false })
  const file = old ? fs.realpathSync(name) : name
  const draft = path.join(path.dirname(file), `.${crypto.randomUUID()}.tmp`)
  // A rename would go past a read-only file.
  if (old) fs.accessSync(file, fs.constants.W_OK)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  try {
    fs.writeFileSync(draft, content, { mode: mode ?? old?.mode })
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid)
    if (old && mode === undefined) fs.chmodSync(draft, old.mode)
    fs.renameSync(draft, file)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}
