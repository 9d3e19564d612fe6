import { parseEnv } from "node:util"
import { SHORTEST_NEEDLE, type Needle } from "./matcher.ts"

export const SECRET_NAME =
  /key|token|secret|pass(?!ed|ive|through)|pwd|credential|auth(?!or(?!iz))|private|salt|dsn|cookie|signature|webhook/i
/** Names of settings whose values turn up in ordinary output, such as a host or a log level. */
const SETTING_NAME =
  /public|publishable|(?:^|[_.-])(?:env|host(?:name)?|port|level|region|zone|name|user(?:name)?|dir|path|file|sock|mode|model|version|type|domain|bucket|email|locale|tz|timeout|ttl|db|database|schema|driver|provider|project|branch|enabled|options|opts|context|cluster|namespace|registry|(?:old)?pwd(?<=^(?:old)?pwd))$/i
const PLACEHOLDER =
  /^(?:true|false|null|none|undefined|x+|\*+|<.*>|\$\{?\w+\}?|\$\(.*|(?:your|change|replace)[\w -]*)$/i
const URL_START = /^[a-z][a-z0-9+.:-]*:\/\//i
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([\w\s+/=:,\\-]*?)-----END/g
/** `name = value`, `name: value` and `"name": "value"`, as in dotenv, INI, YAML, TOML and JSON. */
const PAIR = /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(?![[{])([^\r\n]*))/g
const SPACED_PASSWORD = /(?:\bpassword[ \t]+(?![=:])|<password>)([^\s<]+)/g

/** Plain words, numbers and paths also turn up where they are no secret. */
const isOrdinary = (value: string): boolean => /^(?:[A-Za-z][a-z]{0,11}|[\d.]{1,9}|[.~]*\/[\w./-]*\.\w+)$/.test(value)
const looksRandom = (value: string): boolean =>
  /[A-Za-z0-9+_=]{20}/.test(value) && /\d/.test(value) && /[a-z]/i.test(value)

export const MARKER_START = "[redacted:"
const markerFor = (name: string): string => `${MARKER_START}${name}]`

/** The value as it is, and as JSON, a URL, hex and base64 at each offset would show it. */
function spellings(value: string): string[] {
  const bytes = Buffer.from(value)
  const inBase64 = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - ((bytes.length - skip) % 3)))
  const encoded = bytes.length >= 12 ? [bytes.toString("hex"), ...inBase64] : []
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString()), ...encoded]
}

function needlesFor(name: string, value: string): Needle[] {
  const lines = value.split(/\r?\n|\\n/).filter((line) => !line.startsWith("-----"))
  const long =
    lines.length > 1 ? lines.map((line) => line.trim()).filter((line) => line.length >= 16) : spellings(value)
  return long.map((text) => ({ text, keep: 0, marker: markerFor(name) }))
}

/** `strict` is for places where most values are settings: a value then needs a telling name. */
export function needlesOfPair(name: string, value: string, strict: boolean, written = `${name}=${value}`): Needle[] {
  if (!value || PLACEHOLDER.test(value)) return []
  const password = URL_PASSWORD.exec(value)
  if (password?.[1])
    return needlesOfPair(name, password[1], false, password[0].slice(0, -1)).concat(
      inPlace(password[0].slice(0, -1), password[1], name),
    )
  const named = SECRET_NAME.test(name) && !SETTING_NAME.test(name)
  if (!named && (strict || /public|publishable/i.test(name))) return []
  if ((URL_START.test(value) || SETTING_NAME.test(name)) && !looksRandom(value)) return []
  if (!isOrdinary(value) && value.length >= (named ? SHORTEST_NEEDLE : 12)) return needlesFor(name, value)
  return named || !isOrdinary(value) ? inPlace(written, value, name) : []
}

/** A weak value is hidden only where it follows its name. */
function inPlace(written: string, value: string, name: string): Needle[] {
  const keep = written.lastIndexOf(value)
  return keep > 0 ? [{ text: written.slice(0, keep + value.length), keep, marker: markerFor(name) }] : []
}

/** What to look for in output so that this file's secrets do not show. */
export function needlesOfFile(fileName: string, text: string, strict: boolean): Needle[] {
  const needles: Needle[] = []
  const add = (found: Needle[]): void => found.forEach((needle) => needles.push(needle))
  for (const [, body = ""] of text.matchAll(PRIVATE_KEY)) add(needlesFor(fileName, `\n${body}`))
  const isDotenv = /\.env|\.vars/.test(fileName)
  for (const [written, name = "", double, single, bare] of text.matchAll(PAIR)) {
    const value = double ?? single ?? (bare ?? "").replace(/\s#.*/, "").trim()
    add(needlesOfPair(name, value, strict || !isDotenv, written))
  }
  // A program sees a value after its quotes, escapes and line breaks have been read.
  if (isDotenv) for (const [name, value = ""] of Object.entries(parseEnv(text))) add(needlesOfPair(name, value, strict))
  if (strict || isDotenv) return needles
  for (const [written, value = ""] of text.matchAll(SPACED_PASSWORD))
    add(needlesOfPair("password", value, false, written))
  for (const line of text.split(/\r?\n/)) {
    if (fileName === ".pgpass") add(needlesOfPair("password", line.split(":").slice(4).join(":"), false, line))
    else if (URL_PASSWORD.test(line) || /^[\w+/.-]{16,}=*$/.test(line)) add(needlesOfPair(fileName, line, false))
  }
  return needles
}
