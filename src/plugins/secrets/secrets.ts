import type { Stats } from "node:fs"
import path from "node:path"
import { statOf } from "../../platform/stat.ts"
import { filesBelow, textOf } from "./disk.ts"
import { HOME_MIXED, HOME_SECRETS, homeFolder, isMixedFile, isSecretFile } from "./files.ts"
import { Matcher } from "./matcher.ts"
import { MARKER_START, needlesOfPair } from "./pairs.ts"
import { mapStrings } from "./strings.ts"
import { needlesOfFile } from "./values.ts"

const FOLDERS_SEARCHED = 2000
const SEARCH_PAUSE_MS = 2000
/** What follows `key:` in a program is no value. */
const CODE = /\.(?:[cm]?js|html|css)$/
/** How grep and its kin say where a line is from. */
const FILE_LABEL = /^[^\n:]{1,400}(?=:)/gm
/** Output that is worth a search of the project: a value under a telling name, a password in a URL, a private key. */
const MAY_BE_SECRET =
  /(?:key|token|secret|pass(?:word)?)\w{0,20}["']? ?[=:] ?["']?[^\s"'[]{8}|:\/\/[^\s/:@]{0,100}:[^\s/@[]{1,100}@|PRIVATE KEY/i

function looksSecret(value: unknown): boolean {
  let found = false
  mapStrings(value, (text) => ((found ||= MAY_BE_SECRET.test(text)), text))
  return found
}

const versionOf = (stats: Stats | undefined): number => (stats ? stats.ctimeMs + stats.size : 0)

/** The secret values around one project. A value stays known after its file has changed or gone. */
export class Secrets {
  readonly #root: string
  readonly #home: string
  readonly #matcher = new Matcher()
  readonly #versions = new Map<string, number>()
  readonly #variables = new Map<string, string>()
  /** The project's own secret files, which are checked for changes before every redaction. */
  readonly #nearby = new Set<string>()
  #isSecret = isSecretFile
  #rootVersion = 0
  #nextSearch = 0
  #mayHaveNewFiles = false

  constructor(root: string, home: string = homeFolder()) {
    this.#root = root
    this.#home = home
    this.#search()
  }

  /** Replaces the test for which files are secret. */
  choose(isSecret: (file: string) => boolean): void {
    this.#isSecret = isSecret
    this.#search()
  }

  /** `value` with each known secret in its strings replaced by a marker. With none, the same object. */
  redact<Value>(value: Value): Value {
    this.refresh()
    // A search may have reached a secret file that is not known yet.
    mapStrings(value, (text) => (this.#learnLabelled(text), text))
    const hidden = this.hide(value)
    if (!this.#mayHaveNewFiles || !looksSecret(hidden)) return hidden
    this.#searchProject(FOLDERS_SEARCHED)
    return this.hide(value)
  }

  /** Like `redact`, with the values known so far. */
  hide<Value>(value: Value): Value {
    return mapStrings(value, (text) => this.#matcher.replace(text))
  }

  /** Whether writing `text` to `file` would put a marker where the file has a secret. */
  wouldLose(file: string, text: string): boolean {
    if (!text.includes(MARKER_START)) return false
    const present = textOf(file)
    return this.hide(present) !== present
  }

  /** Reads the project's secret files again if they changed, and looks for new ones once the caller is done. */
  refresh(): void {
    const rootVersion = versionOf(statOf(this.#root))
    if (rootVersion !== this.#rootVersion) this.#searchProject(1)
    this.#rootVersion = rootVersion
    for (const file of this.#nearby) this.#learn(file)
    if (performance.now() < this.#nextSearch) return
    this.#nextSearch = Infinity
    setTimeout(() => this.#search()).unref()
  }

  /** Something has run that may have made a secret file. */
  expectNewFiles(): void {
    this.#mayHaveNewFiles = true
  }

  /** Learns the values of the variables with telling names. */
  learnVariables(variables: Record<string, string | undefined>): void {
    for (const [name, value = ""] of Object.entries(variables)) {
      if (this.#variables.get(name) === value) continue
      this.#variables.set(name, value)
      for (const needle of needlesOfPair(name, value, true)) this.#matcher.add(needle)
    }
  }

  #search(): void {
    const started = performance.now()
    this.learnVariables(process.env)
    for (const name of HOME_MIXED) this.#learn(path.join(this.#home, name))
    for (const name of HOME_SECRETS) {
      const place = path.join(this.#home, name)
      const stats = statOf(place)
      for (const file of stats?.isDirectory() ? filesBelow(place, 10) : stats ? [place] : [])
        if (this.#isSecret(file) && !CODE.test(file)) this.#learn(file)
    }
    this.#learn(path.join(this.#root, ".git", "config"))
    this.#searchProject(FOLDERS_SEARCHED)
    // The search takes at most a hundredth of the time, however large the project.
    this.#nextSearch = performance.now() + Math.max(SEARCH_PAUSE_MS, 100 * (performance.now() - started))
  }

  #searchProject(folderLimit: number): void {
    if (folderLimit === FOLDERS_SEARCHED) this.#mayHaveNewFiles = false
    for (const file of filesBelow(this.#root, folderLimit)) {
      if (!this.#isSecret(file) && !isMixedFile(path.basename(file))) continue
      if (this.#nearby.size < 16 || path.dirname(file) === this.#root) this.#nearby.add(file)
      this.#learn(file)
    }
  }

  #learnLabelled(text: string): void {
    let previous = ""
    for (const label of text.match(FILE_LABEL) ?? []) {
      if (label === previous) continue
      previous = label
      if (this.#isSecret(path.isAbsolute(label) ? label : this.#root + path.sep + label))
        this.#learn(path.resolve(this.#root, label))
    }
  }

  #learn(file: string): void {
    const stats = statOf(file)
    if (!stats || this.#versions.get(file) === versionOf(stats)) return
    this.#versions.set(file, versionOf(stats))
    for (const needle of needlesOfFile(path.basename(file), textOf(file), !this.#isSecret(file)))
      this.#matcher.add(needle)
  }
}

const byRoot = new Map<string, Secrets>()

/** The one `Secrets` of a project, so that the guard and the audit log hide the same values. */
export function secretsOf(root: string): Secrets {
  const secrets = byRoot.get(root) ?? new Secrets(root)
  byRoot.set(root, secrets)
  return secrets
}
