// Node's module hooks for TypeScript. JavaScript, because it is what makes TypeScript loadable.
import { readFile } from "node:fs/promises"
import { fileURLToPath } from "node:url"
import { transformSync } from "oxc-transform"

export async function load(url, context, next) {
  if (!url.startsWith("file:") || !/\.m?ts$/.test(new URL(url).pathname)) return next(url, context)
  const file = fileURLToPath(url)
  const { code, errors } = transformSync(file, await readFile(file, "utf8"))
  if (errors[0]) throw new SyntaxError(`${file}: ${errors[0].message}`)
  return { format: "module", source: code, shortCircuit: true }
}
