import { readdirSync, readFileSync, type Dirent } from "node:fs"
import path from "node:path"
import { statOf } from "../../platform/stat.ts"

const LARGEST_FILE = 1 << 20
/** Folders of installed or generated files, where nobody keeps secrets. */
const NOT_SEARCHED = /^(?:node_modules|\.git|\.?venv|__pycache__|target|vendor|\.cache|\.next|\.gradle|Pods|Library)$/

/** What is in a folder; nothing when it is no folder or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

/** A file's text; nothing when it is too large or cannot be read, in which case no tool could show it whole either. */
export function textOf(file: string): string {
  const stats = statOf(file)
  try {
    return stats?.isFile() && stats.size <= LARGEST_FILE ? new TextDecoder().decode(readFileSync(file)) : ""
  } catch {
    return ""
  }
}

/** The files in the first `folderLimit` folders below `root`, shallow ones first. Links are not entered. */
export function* filesBelow(root: string, folderLimit: number): Generator<string> {
  const folders = [root]
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const file = folder + path.sep + entry.name
      if (!entry.isDirectory()) yield file
      else if (folders.length < folderLimit && !NOT_SEARCHED.test(entry.name)) folders.push(file)
    }
  }
}
