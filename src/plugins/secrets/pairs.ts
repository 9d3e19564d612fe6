// Which values of `name=value` pairs are secret. Hiding a setting such as "localhost" would spoil all other output.
import { SHORTEST_NEEDLE, type Needle } from "./matcher.ts"

export const SECRET_NAME =
  /key|token|secret|pass(?!ed|ive|through)|pwd|credential|auth(?!or(?!iz))|private|salt|dsn|cookie|signature|webhook|_(?:sk|pat)\b/i
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)?|secret|token)$/i
const PUBLIC_NAME = /(?<![a-z])(?:public|publishable)|^(?:old)?pwd$/i
/** `TOKEN_TTL` and `KEY_FILE` are about a secret, and hold none. */
const ABOUT_NAME =
  /(?:^|[_.-])(?:host(?:name)?|port|level|region|zone|name|user(?:name)?|dir|path|file|sock|mode|version|type|domain|timeout|ttl|driver|provider|enabled|options|opts)$/i
const SETTING_NAME =
  /(?:^|[_.-])(?:env|model|bucket|email|locale|tz|db|database|schema|project|branch|context|cluster|namespace|registry)$/i
const KEY_IN_URL = /@|hooks?\b|[?&]\w*(?:key|token|secret|sig|password)\w*=/i
const PLACEHOLDER =
  /^(?:true|false|null|none|undefined|x+|\*+|<.*>|\$\{?\w+\}?|\$\(.*|(?:your|change|replace)[\w -]*)$/i
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|password|secret|development|production|example|localhost|mariadb|mongodb|rabbitmq|minioadmin|default|docker|testing|required|optional)$/i
const ONE_WORD = /^[A-Za-z][a-z]{0,11}$/
const WORDS = /^[A-Za-z]?[a-z]*(?:[ _.,@/-][A-Za-z]?[a-z]*)*$/
const NUMBER_OR_PATH = /^(?:[\d.]{1,9}|[.~]*\/[\w ./-]*)$/
const URL_START = /^[a-z][a-z0-9+.:-]*:\/\//i
export const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)(?=@)/
const SHORTEST_UNNAMED = 12
const LONGEST_IN_PARTS = 1000

export const MARKER_START = "[redacted:"
const markerFor = (name: string): string => `${MARKER_START}${name}]`

export const isSettingName = (name: string): boolean =>
  ABOUT_NAME.test(name) || (SETTING_NAME.test(name) && !SECRET_NAME.test(name))
export const looksRandom = (value: string): boolean =>
  /[A-Za-z0-9+_=]{20}/.test(value) && /\d/.test(value) && /[a-z]/i.test(value)

/** The value as it is, and as JSON, a URL, hex and base64 at each offset would show it. */
function spellings(value: string): string[] {
  const bytes = Buffer.from(value)
  const inBase64 = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - ((bytes.length - skip) % 3)))
  const encoded = bytes.length >= SHORTEST_UNNAMED ? [bytes.toString("hex"), ...inBase64] : []
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString()), ...encoded]
}

/** Hides a value wherever it stands. One of several lines is hidden line by line. */
export function anywhere(name: string, value: string): Needle[] {
  const lines = value.split(/\r?\n|\\n/).map((line) => line.trim())
  const isOneLine = lines.length === 1
  const texts = isOneLine ? spellings(value) : lines.filter((line) => line.length >= 16 && !line.startsWith("-----"))
  // Parts of a private key also stand in its public key.
  const inParts = isOneLine && value.length <= LONGEST_IN_PARTS
  return texts.map((text) => ({ text, keep: 0, marker: markerFor(name), inParts }))
}

/** Hides a value only where it is `written` after its name. */
function inPlace(name: string, value: string, written: string): Needle[] {
  const keep = written.lastIndexOf(value)
  return keep > 0 ? [{ text: written.slice(0, keep + value.length), keep, marker: markerFor(name) }] : []
}

function isDistinctive(name: string, value: string, isNamed: boolean): boolean {
  if (value.length < (isNamed ? SHORTEST_NEEDLE : SHORTEST_UNNAMED) || STOCK_PASSWORD.test(value)) return false
  if (NUMBER_OR_PATH.test(value)) return looksRandom(value)
  return isNamed ? PASSWORD_NAME.test(name) || !ONE_WORD.test(value) : value.length > 200 || !WORDS.test(value)
}

/** `needsName` is for places where most values are settings: a value then counts only under a telling name. */
export function needlesOfPair(name: string, value: string, needsName: boolean, written = `${name}=${value}`): Needle[] {
  if (!value || PLACEHOLDER.test(value) || PUBLIC_NAME.test(name)) return []
  const [start, password] = URL_PASSWORD.exec(value) ?? []
  if (start && password) return needlesOfPair("password", password, false, start)
  const isNamed = SECRET_NAME.test(name) && !ABOUT_NAME.test(name)
  if (!isNamed && needsName) return []
  const isPlain = URL_START.test(value)
    ? !KEY_IN_URL.test(value)
    : isSettingName(name) || (!isNamed && (ONE_WORD.test(value) || NUMBER_OR_PATH.test(value)))
  if (isPlain && !looksRandom(value)) return []
  return [...inPlace(name, value, written), ...(isDistinctive(name, value, isNamed) ? anywhere(name, value) : [])]
}
