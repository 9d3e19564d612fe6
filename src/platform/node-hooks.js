// Node's module hooks: they resolve and load modules as Bun does. JavaScript, because they make TypeScript loadable.
import { readFileSync } from "node:fs"
import { fileURLToPath, pathToFileURL } from "node:url"
import { localFile } from "./local-file.js"

/** The query on a plugin's URL. It holds the plugin's version, and what to use for packages that are not installed. */
const QUERY = "plugspan"
const suppliedFor = new Map()

export async function resolve(specifier, context, next) {
  const parent = context.parentURL?.startsWith("file:") ? new URL(context.parentURL) : undefined
  const query = new URL(specifier.startsWith("file:") ? specifier : (parent ?? "file:///")).searchParams.get(QUERY)
  const { version, supplied } = query ? JSON.parse(query) : {}
  const isPath = /^(\.\.?(\/|$)|\/|file:)/.test(specifier)
  const file = isPath && parent && localFile(fileURLToPath(new URL(specifier, parent)))
  let resolved
  try {
    resolved = await next(file && !specifier.includes("?") ? pathToFileURL(file).href : specifier, context)
  } catch (error) {
    const standIn = suppliedFor.get(specifier)
    if (!standIn) throw error
    return next(pathToFileURL(standIn).href, context)
  } finally {
    for (const [name, standIn] of Object.entries(supplied ?? {})) suppliedFor.set(name, standIn)
  }
  if (!version || !file || (resolved.url.includes("/node_modules/") && !specifier.startsWith("file:"))) return resolved
  const url = new URL(resolved.url)
  url.searchParams.set(QUERY, JSON.stringify({ version }))
  return { ...resolved, url: url.href }
}

export async function load(url, context, next) {
  if (!url.startsWith("file:") || !/\.m?tsx?$/.test(new URL(url).pathname)) return next(url, context)
  const file = fileURLToPath(url)
  const { transformSync } = await import("oxc-transform")
  const { code, errors } = transformSync(file, readFileSync(file, "utf8"))
  if (errors[0]) throw new SyntaxError(`${file}: ${errors[0].message}`)
  return { format: "module", source: code, shortCircuit: true }
}
