import { readFile, stat } from "node:fs/promises"

const LARGEST_FILE = 1 << 20

/** The text of a file that the settings name, or undefined when this project has none. */
export async function readUserFile(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error
  })
  if (!stats) return undefined
  if (!stats.isFile()) throw new Error("It is not a file.")
  if (stats.size > LARGEST_FILE) throw new Error("It is larger than 1 MB.")
  return new TextDecoder().decode(await readFile(file))
}
