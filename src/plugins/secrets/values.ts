import { parseEnv } from "node:util"
import type { Needle } from "./matcher.ts"
import { anywhere, isSettingName, looksRandom, needlesOfPair, URL_PASSWORD } from "./pairs.ts"

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\w\s+/=:,\\]|-(?!-))*)/g
/** `name = value`, `name: value` and `"name": "value"`, as in dotenv, INI, YAML, TOML and JSON. */
const PAIR =
  /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(?<!": ?)(?![[{ ])([^\r\n]*))/g
/** As in .netrc and Maven's settings. */
const SPACED_PASSWORD = /(?:\bpassword[ \t]+(?![=:])|<password>)([^\s<]+)/g
const BARE_TOKEN = /^[\w+/.-]{16,}=*$/

function* pairsIn(text: string, isDotenv: boolean): Generator<[name: string, value: string, written?: string]> {
  for (const [written, name = "", double, single, bare = ""] of text.matchAll(PAIR))
    yield [name, double ?? single ?? bare.replace(/\s#.*/, "").trim(), written]
  // A program sees a value after its quotes, escapes and line breaks have been read.
  if (isDotenv) for (const [name, value = ""] of Object.entries(parseEnv(text))) yield [name, value]
}

function* unnamedIn(fileName: string, text: string): Generator<Needle> {
  for (const [written, value = ""] of text.matchAll(SPACED_PASSWORD))
    yield* needlesOfPair("password", value, false, written)
  for (const line of text.split(/\r?\n/)) {
    if (fileName === ".pgpass") yield* needlesOfPair("password", line.split(":").slice(4).join(":"), false, line)
    else if (URL_PASSWORD.test(line)) yield* needlesOfPair(fileName, line, false)
    else if (BARE_TOKEN.test(line)) yield* anywhere(fileName, line)
  }
}

/** What to look for in output so that this file's secrets do not show. A file that `isMixed` holds mostly settings. */
export function* needlesOfFile(fileName: string, text: string, isMixed: boolean): Generator<Needle> {
  for (const [, body = ""] of text.matchAll(PRIVATE_KEY)) yield* anywhere(fileName, `\n${body}`)
  const isDotenv = /\.env|\.vars/.test(fileName)
  const pairs = [...pairsIn(text, isDotenv)]
  // In development, the password is often the name of the database or its user.
  const settings = new Set(
    pairs.filter(([name, value]) => isSettingName(name) && !looksRandom(value)).map(([, value]) => value),
  )
  for (const [name, value, written] of pairs) {
    // Terraform's state is full of random ids that are no secret.
    const needsName = isMixed || fileName.includes(".tfstate") || (!isDotenv && !looksRandom(value))
    yield* needlesOfPair(name, value, needsName, written).filter((needle) => !settings.has(needle.text))
  }
  if (!isMixed && !isDotenv) yield* unnamedIn(fileName, text)
}
