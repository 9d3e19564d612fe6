export interface Assignment {
  name: string
  value: string
  /** Whether `${NAME}` in the value is plain text. */
  literal: boolean
}

export interface Dotenv {
  assignments: Assignment[]
  /** The numbers of the lines that are neither an assignment nor a comment. */
  badLines: number[]
}

const NAME = /[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=/y
const QUOTED = /[ \t]*(?:"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^']*)'|`([^`]*)`)[ \t]*(?:#[^\n]*)?(?=\n|$)/y
/** No variable can hold a NUL, and the other stands for bytes that were not UTF-8. */
const UNUSABLE = /[\0\uFFFD]/
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" }

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

function readAssignment(
  text: string,
  start: number,
  line: string,
): { assignment: Assignment; end: number } | undefined {
  const [head, name] = matchAt(NAME, text, start) ?? []
  if (!head || !name) return undefined
  const [quoted, double, single, backtick] = matchAt(QUOTED, text, start + head.length) ?? []
  if (quoted) {
    const value = double?.replace(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole) ?? single ?? backtick
    const assignment = { name, value: value ?? "", literal: double === undefined }
    return { assignment, end: start + head.length + quoted.length }
  }
  const bare = line.slice(head.length).replace(/\s#.*/, "").trim()
  return /^["'`]/.test(bare)
    ? undefined
    : { assignment: { name, value: bare, literal: false }, end: start + line.length }
}

// Node's parseEnv tells neither how a value was quoted nor which lines it dropped.
export function parseDotenv(source: string): Dotenv {
  const text = source.replace(/\r\n?/g, "\n")
  const dotenv: Dotenv = { assignments: [], badLines: [] }
  for (let start = 0, lineNumber = 1; start < text.length;) {
    const line = matchAt(/[^\n]*/y, text, start)?.[0] ?? ""
    const read = readAssignment(text, start, line)
    if (read && !UNUSABLE.test(read.assignment.value)) dotenv.assignments.push(read.assignment)
    else if (!/^\s*(?:#|$)/.test(line)) dotenv.badLines.push(lineNumber)
    const end = read?.end ?? start + line.length
    lineNumber += text.slice(start, end).split("\n").length
    start = end + 1
  }
  return dotenv
}
