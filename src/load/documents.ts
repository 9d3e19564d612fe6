import { existsSync, readFileSync } from "node:fs"
import path from "node:path"
import { isRecord } from "../contract/record.ts"
import type { Generation } from "../contract/plugins.ts"
import { causeOf, type Problem } from "../contract/reporter.ts"
import type { Env, Place } from "./options.ts"
import { CONFIG_CONTENT, type Layer, layersOf, resolvePath } from "./places.ts"
import { copyFile, readCopy } from "./remote-copy.ts"

export type Json = Record<string, unknown>

/** A layer that was read. Only a config file that exists and parses has `data`. */
export interface Document extends Layer {
  /** The folder that its relative paths start from. */
  base: string
  data?: Json
}

export const readText = (file: string): string => new TextDecoder().decode(readFileSync(file))

/** Fills in `{env:NAME}` and `{file:path}`, in the text and before parsing, as both OpenCodes do. */
function substitute(text: string, base: string, env: Env): string {
  const fillLine = (line: string): string =>
    line.replace(/\{file:([^}]+)\}/g, (_, name: string) => {
      const file = resolvePath(base, name, env)
      return JSON.stringify(readText(file).trim()).slice(1, -1)
    })
  return text
    .replace(/\{env:([^}]+)\}/g, (_, name: string) => env[name] ?? "")
    .split("\n")
    .map((line) => (line.trimStart().startsWith("//") ? line : fillLine(line)))
    .join("\n")
}

const STRING_OR_COMMENT = /("[^"\\]*(?:\\.[^"\\]*)*")|\/\/[^\r\n]*|\/\*.*?\*\//gs
const STRING_OR_LAST_COMMA = /("[^"\\]*(?:\\.[^"\\]*)*")|,(?=\s*[\]}])(?<![[{]\s*,)/gs

const toJson = (jsonc: string): string => jsonc.replace(STRING_OR_COMMENT, "$1 ").replace(STRING_OR_LAST_COMMA, "$1")

function asConfig(value: unknown): Json {
  if (!isRecord(value)) throw new Error("the config must be an object")
  return value
}

/** Parses a config without saying where it is wrong. The error never gives the text, which may hold a key. */
export function parseQuickly(text: string): Json {
  try {
    return asConfig(JSON.parse(toJson(text).trim() || "{}"))
  } catch {
    throw new SyntaxError("it is not a JSON object")
  }
}

/** Parses a config. The error gives the position and never the text. */
export async function parseConfig(text: string): Promise<Json> {
  try {
    return parseQuickly(text)
  } catch {
    // Importing this parser takes longer than a whole start with nothing to bridge, so it only says what is wrong.
    return asConfig((await import("./jsonc.ts")).parseJsonc(text))
  }
}

async function textOf({ kind, path: name }: Layer, env: Env): Promise<string | undefined> {
  if (kind === "preferences") return (await import("./preferences.ts")).preferencesText(name, env)
  if (name === CONFIG_CONTENT) return env[CONFIG_CONTENT] || undefined
  return kind === "file" && existsSync(name) ? readText(name) : undefined
}

/** Reads every config of that OpenCode. One that is broken becomes a problem and counts as empty. */
export function readDocuments(host: Generation, place: Place, problems: Problem[]): Promise<Document[]> {
  return readDocumentsWith(parseConfig, host, place, problems)
}

export async function readDocumentsWith(
  parse: (text: string) => Json | Promise<Json>,
  host: Generation,
  place: Place,
  problems: Problem[],
): Promise<Document[]> {
  const env = place.env ?? process.env
  const documents: Document[] = []
  const skip = (subject: string, error: unknown): unknown =>
    problems.push({ subject, cause: `this config was skipped: ${causeOf(error)}` })
  try {
    for (const { url, config } of host === "v2" ? readCopy(env) : [])
      documents.push({ kind: "remote", path: url, base: place.directory, data: config })
  } catch (error) {
    skip(copyFile(env), error)
  }
  for (const layer of layersOf(host, place)) {
    const base = layer.path === CONFIG_CONTENT ? place.directory : path.dirname(layer.path)
    const document: Document = { ...layer, base }
    documents.push(document)
    try {
      const text = await textOf(layer, env)
      if (text !== undefined) document.data = await parse(substitute(text, base, env))
    } catch (error) {
      skip(layer.path, error)
    }
  }
  return documents
}
