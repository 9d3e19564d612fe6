// Node's module hooks: they find and load modules as Bun does. JavaScript, because they make TypeScript loadable.
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { fileURLToPath, pathToFileURL } from "node:url"
import { receiveMessageOnPort } from "node:worker_threads"
import { localFile } from "./local-file.js"

const require = createRequire(import.meta.url)
const VERSION = "?plugspan="
const PATH = /^(\.\.?(\/|$)|\/|file:)/
const MODULE_SYNTAX = /^(import\s*[\w{*"']|export\s)/m

const ports = []
let standIns = { files: {}, folders: {} }

export function initialize(data) {
  if (data) ports.push(data.port)
}

async function resolvePath(specifier, context, next) {
  const url = new URL(specifier, context.parentURL)
  const parent = new URL(context.parentURL)
  const file = localFile(fileURLToPath(url))
  if (!file) return next(specifier, context)
  const found = await next(pathToFileURL(file).href + url.search + url.hash, context)
  const [isInstalled, parentIsInstalled] = [found.url, parent.href].map((href) => href.includes("/node_modules/"))
  const inherits = !url.search && parent.search.startsWith(VERSION) && isInstalled === parentIsInstalled
  return inherits ? { ...found, url: found.url + parent.search } : found
}

async function resolvePackage(specifier, context, next) {
  const importer = fileURLToPath(context.parentURL)
  try {
    return await next(specifier, context)
  } catch (error) {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error
    const file = standIns.files[specifier]
    const folder = Object.entries(standIns.folders).find(([name]) => `${specifier}/`.startsWith(`${name}/`))?.[1]
    if (!file && !folder) throw error
    for (const port of ports) port.postMessage({ importer, specifier })
    return file ? next(pathToFileURL(file).href) : next(specifier, { parentURL: pathToFileURL(`${folder}/`).href })
  }
}

export async function resolve(specifier, context, next) {
  for (const port of ports) for (let got; (got = receiveMessageOnPort(port));) standIns = got.message
  if (!context.parentURL?.startsWith("file:")) return next(specifier, context)
  if (/^bun(:|$)/.test(specifier))
    throw new Error(`it needs Bun, and this is Node: ${fileURLToPath(context.parentURL)} imports "${specifier}"`)
  const found = await (PATH.test(specifier) ? resolvePath : resolvePackage)(specifier, context, next)
  const isJson = /\.json(\?|$)/.test(found.url) && context.importAttributes?.type !== "text"
  return isJson ? { ...found, importAttributes: { type: "json" } } : found
}

function toJavaScript(file, text) {
  const { code, errors } = require("oxc-transform").transformSync(file, text)
  const error = errors.find(({ severity }) => severity === "Error")
  if (!error) return code
  const lines = Buffer.from(text).subarray(0, error.labels[0]?.start).toString().split("\n")
  throw new SyntaxError(`${file}:${lines.length}:${lines.at(-1).length + 1}: ${error.message}`)
}

const REQUIRE = "process.getBuiltinModule('module').createRequire(import.meta.url)"
const BUNS_META = /\bimport\.meta\.(dir|path|file|env|require)\b/
const ADDS_META = `Object.assign(import.meta, { dir: import.meta.dirname, path: import.meta.filename, file: import.meta.filename.slice(import.meta.dirname.length + 1), env: process.env, require: ${REQUIRE} });`

/** On the first line, so that the others keep their numbers. */
const headed = (code, head) => head + code.replace(/^\uFEFF?#!/, "//")

/** Bun has these in ES modules too. */
function withBunsNames(code) {
  const uses = (name) =>
    new RegExp(`(?<![.\\w])${name}\\b`).test(code) &&
    !new RegExp(`\\b(const|let|var|function|as) ${name}\\b`).test(code)
  const head = [
    BUNS_META.test(code) && ADDS_META,
    uses("__dirname") && "var __dirname = import.meta.dirname;",
    uses("require\\(?") && `var require = ${REQUIRE};`,
  ]
  return headed(code, head.filter(Boolean).join(""))
}

const asModule = (source) => ({ format: "module", source, shortCircuit: true })

/** A module that Node loads as it is, unless it was built for Bun. */
async function loadPlain(url, context, next) {
  const loaded = await next(url, context)
  const code = loaded.format === "module" ? String(loaded.source) : ""
  return url.startsWith("file:") && BUNS_META.test(code) ? asModule(headed(code, ADDS_META)) : loaded
}

export async function load(url, context, next) {
  const file = url.startsWith("file:") ? fileURLToPath(url) : ""
  if (file.endsWith(".txt") || context.importAttributes?.type === "text")
    return asModule(`export default ${JSON.stringify(readFileSync(file, "utf8"))}`)
  const isTypeScript = /\.(m?ts|[jt]sx)$/.test(file)
  if (!isTypeScript && !(file.endsWith(".js") && context.format !== "module")) return loadPlain(url, context, next)
  const text = readFileSync(file, "utf8")
  // Bun goes by the syntax, whatever "type" the nearest package.json gives.
  if (!isTypeScript && (url.includes("/node_modules/") || !MODULE_SYNTAX.test(text)))
    return loadPlain(url, context, next)
  return asModule(withBunsNames(isTypeScript ? toJavaScript(file, text) : text))
}
