import { SECRET_NAME } from "./pairs.ts"

const MASK = "[redacted]"

const TOKEN =
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|sk-|[sr]k_(?:live|test)_|whsec_|xox[abeprs]-|AKIA|ASIA|AIza|ya29\.|SG\.|dop_v1_|eyJ)[\w.-]{16,}/g
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[\w\s+/=\\]*/g
const AFTER_SCHEME = /\b((?:Bearer|Basic|token) )(?=[a-z]{0,40}[A-Z\d])[\w.~+/=-]{8,}/g
const IN_URL = /(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,200}(?=@)/g
const AFTER_USER = /((?:\s-u|--user)[ =]["']?[\w.@-]{1,200}:)(?!\d{1,5}\b)[^\s"']+/g
const AFTER_MYSQL_FLAG = /(\b(?:mysql|mariadb)\w{0,10} [^\n|;&]{0,200}?(?<= )-p)[^\s]+/g
const AFTER_NAME = new RegExp(
  `((?:${SECRET_NAME.source})[\\w-]{0,40}(?:=|["']?: ?|(?<=--[\\w-]{1,60}) ))(?!Bearer |Basic |token |\\[redacted)("[^"\\n]{4,500}"|'[^'\\n]{4,500}'|[^\\s"'&;,$-][^\\s"'&;,]{3,})`,
  "gi",
)

/**
 * Masks what looks like a credential, known or not. It errs towards masking, which suits a log;
 * text that a model may write back to a file should only go through `Secrets.redact`.
 */
export function maskCredentials(text: string): string {
  if (text.length < 8) return text
  let masked = text.replace(PRIVATE_KEY, MASK).replace(TOKEN, MASK)
  for (const shape of [AFTER_SCHEME, IN_URL, AFTER_USER, AFTER_MYSQL_FLAG, AFTER_NAME])
    masked = masked.replace(shape, `$1${MASK}`)
  return masked
}

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name)
