import { createRequire } from "node:module"
import path from "node:path"

/** The folder that plugspan is installed in. */
export const packageRoot: string = path.dirname(createRequire(import.meta.url).resolve("plugspan/package.json"))

/** The file of a bundle entry, named by its path in src/ without the extension. */
export function entryFile(name: string): string {
  const fromSource = new URL(import.meta.url).pathname.endsWith(".ts")
  return path.join(packageRoot, fromSource ? `src/${name}.ts` : `dist/${name}.js`)
}
