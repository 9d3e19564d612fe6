import fs from "node:fs"
import { isRecord } from "../contract/record.ts"
import { causeOf } from "../contract/reporter.ts"
import { type Json } from "../load/documents.ts"
import { parseJsonc } from "../load/jsonc.ts"
import { writeAtomically } from "../platform/atomic-write.ts"
import { JsoncText, type JSONPath } from "./jsonc-text.ts"

const BOM = "\uFEFF"
// OpenCode 1 would add this line by itself.
const NEW_CONFIG = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n'

/** The file's text with its BOM. Bytes that are not UTF-8 are refused, since writing them back would change them. */
export function exactText(file: string): string | undefined {
  return fs.existsSync(file)
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file))
    : undefined
}

/** A config file with edits that are not written yet. Its values are as written: `{env:…}` is not filled in. */
export class ConfigFile extends JsoncText {
  readonly file: string
  readonly before: string | undefined
  /** A line for each edit. */
  readonly notes: string[] = []

  constructor(file: string) {
    const before = exactText(file)
    super(before?.trim() ? before.replace(/^\uFEFF/, "") : NEW_CONFIG)
    this.file = file
    this.before = before
    if (!isRecord(this.data)) throw new Error("the config must be an object")
  }

  get data(): Json {
    return parseJsonc(this.text) as Json
  }

  get after(): string {
    return (this.before?.startsWith(BOM) ? BOM : "") + this.text
  }

  list(key: string): unknown[] {
    const list = this.data[key]
    return Array.isArray(list) ? list : []
  }

  override set(path: JSONPath, raw: string): void {
    this.#noted(path, this.raw(path), raw, () => super.set(path, raw))
  }

  override insert(path: JSONPath, raw: string, index?: number): void {
    this.#noted(path, undefined, raw, () => super.insert(path, raw, index))
  }

  override remove(path: JSONPath): void {
    this.#noted(path, this.raw(path), undefined, () => super.remove(path))
  }

  #noted(path: JSONPath, old: string | undefined, added: string | undefined, edit: () => void): void {
    if (old === added) return
    const count = this.notes.length
    try {
      edit()
    } catch (error) {
      throw new Error(`${this.file}: ${causeOf(error)}. It was left as it is.`)
    }
    const note = (sign: string, raw?: string): string[] =>
      raw
        ? [`${sign} ${path.filter((step) => typeof step === "string").join(".")}: ${raw.replace(/\s*\n\s*/g, " ")}`]
        : []
    // One edit may be made of others, and may change what an earlier one has added.
    const amends = old !== undefined && this.notes[count - 1] === note("+", old)[0]
    this.notes.splice(amends ? count - 1 : count, Infinity, ...(amends ? [] : note("-", old)), ...note("+", added))
  }
}

/** Edits to config files, gathered so that they can be shown first and a broken file stops them all. */
export class Changes {
  readonly #configs = new Map<string, ConfigFile>()
  readonly #actions: { file: string; note: string; run(): void }[] = []

  /** The file, or a new one. It throws if the file is broken. */
  config(file: string): ConfigFile {
    try {
      const config = this.#configs.get(file) ?? new ConfigFile(file)
      this.#configs.set(file, config)
      return config
    } catch (error) {
      throw new Error(`${file}: ${causeOf(error)}. It was left as it is.`)
    }
  }

  /** Any other change to a file. */
  also(file: string, note: string, run: () => void): void {
    this.#actions.push({ file, note, run })
  }

  get edited(): ConfigFile[] {
    return [...this.#configs.values()].filter(({ notes }) => notes.length > 0)
  }

  /** The changes by file. Empty when there are none. */
  preview(): { file: string; notes: string[] }[] {
    return [...this.#actions.map(({ file, note }) => ({ file, notes: [note] })), ...this.edited]
  }

  write(): void {
    for (const { file, before, text } of this.edited) {
      if (exactText(file) !== before) throw new Error(`${file} was changed meanwhile. Nothing was written.`)
      parseJsonc(text)
    }
    for (const action of this.#actions) action.run()
    for (const { file, after } of this.edited) writeAtomically(file, after)
  }
}
