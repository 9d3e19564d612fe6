import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import { expandBraces } from "../shell/braces.ts"
import type { Shell } from "../shell/shell.ts"
import { asLines, linesOf, UNKNOWN } from "../shell/text.ts"
import { programsFrom, type Call, type Program, type Programs } from "./program.ts"

/** A program that prints what is in the files it is given. */
interface Reader {
  valued?: string
  /** Its first operand is a pattern or a script, unless one of these options gives that. */
  scripts?: string[]
  /** Options whose value picks the files to search. */
  filters?: string[]
  /** Whether an argument is neither an option, nor the script, nor a file. */
  skips?(args: string[], index: number): boolean
  /** Whether this call prints no values. */
  isDiscreet?(options: Args, script: string): boolean
  /** Whether it prints only the lines that match its script. */
  selects?: boolean
}

const NAMES_ONLY = /^\^(?:\[[\w-]+\][*+]?|\\w[*+]|\[\^=#?\][*+]|[A-Z_]+)+=?$/
const DROPS_VALUES = /^s(.)\(?=\)?\.[*+]\$?\1[^&]*$/

const search = (valued: string, filters: string[]): Reader => ({
  valued: `-e --regexp -f --file -m -A -B -C --max-count --context ${valued} ${filters.join(" ")}`,
  scripts: ["-e", "--regexp", "-f", "--file"],
  filters,
  selects: true,
  isDiscreet: (options, script) =>
    options.has(
      "-q",
      "--quiet",
      "-c",
      "--count",
      "-l",
      "-L",
      "--files",
      "--files-with-matches",
      "--files-without-match",
    ) ||
    (options.has("-o") && NAMES_ONLY.test(script)),
})

const TABLE: Record<string, Reader> = {
  "cat tac nl less more most bat batcat zcat view vi vim nvim nano emacs strings rev fold fmt pr expand column paste join comm uniq shuf get-content gc type":
    {},
  "xxd od hexdump hd base64 base32 basenc uuencode iconv diff sdiff colordiff delta vimdiff diff3 json.tool": {
    valued: "-x --exclude",
    isDiscreet: (options) => options.has("-q", "--brief"),
  },
  "look ptx tsort unexpand split csplit ed ex zless zmore bzcat xzcat pygmentize highlight glow ccat xclip wl-copy qrencode":
    {},
  cmp: { isDiscreet: (options) => !options.has("-l", "-b") },
  "head tail": { valued: "-n -c" },
  sort: { valued: "-o -k -t" },
  cut: { valued: "-d -f -c -b", isDiscreet: (options) => options.value("-d") === "=" && options.value("-f") === "1" },
  "grep egrep fgrep zgrep ggrep ugrep": search("-d --exclude --exclude-dir --exclude-from", ["--include"]),
  "rg ag ack": search("-t -T --type -r --replace -j -M --max-depth --ignore --sort --color --type-not", [
    "-g",
    "--glob",
    "--iglob",
    "-G",
  ]),
  "sed gsed": {
    valued: "-e --expression -f",
    scripts: ["-e", "--expression", "-f"],
    isDiscreet: (options, script) => options.has("-i", "--in-place") || DROPS_VALUES.test(script),
  },
  "awk gawk mawk": {
    valued: "-F -v -f",
    scripts: ["-f"],
    isDiscreet: (options, script) =>
      options.value("-F") === "=" && /\{ ?print \$1 ?\}$/.test(script) && !/\$[02-9]/.test(script),
  },
  "jq yq gojq dasel": {
    skips: (args, index) =>
      (index === 0 && /^(?:e|ea|eval|eval-all)$/.test(args[0] ?? "")) ||
      [1, 2].some((back) => /^--arg(?:json)?$/.test(args[index - back] ?? "")),
    valued: "-f",
    scripts: ["-f"],
    isDiscreet: (_, script) => /^(?:[.\w]+ ?\| ?)?keys(?:\[\])?$/.test(script),
  },
}

const BY_NAME = new Map(
  Object.entries(TABLE).flatMap(([names, reader]) => names.split(" ").map((name) => [name, reader])),
)

function parse(reader: Reader, args: string[]): { options: Args; script: string; files: string[] } {
  const options = new Args(
    args.filter((_, index) => !reader.skips?.(args, index)),
    reader.valued,
  )
  const takesOperand = reader.scripts && !options.has(...reader.scripts, "--files")
  const script = (takesOperand ? options.operands[0] : options.value(...(reader.scripts ?? []))) ?? ""
  return { options, script, files: options.operands.slice(takesOperand ? 1 : 0) }
}

/** A search of `folder` that is limited to the files matching `filter`. */
export function searchFiles(shell: Shell, folder: string, filter: string): void {
  if (filter.startsWith("!")) return
  for (const pattern of expandBraces(filter)) expose(shell, `${folder}/**/${pattern}`, "secret.read")
}

/** A list that stood for every file in a folder stands for fewer once it is filtered. */
function selected(list: string, pattern: string): string {
  const word = /^\^?([\w.-]+)\$?$/.exec(pattern.replaceAll("\\.", "."))?.[1] ?? UNKNOWN
  const narrowed = (everything: string): string => (word.startsWith(".") ? `${word}*` : `${everything}${word}*`)
  return asLines(linesOf(list).map((line) => line.replace(/(?<=^|\/)\.?\*$/, narrowed)))
}

const reading =
  (reader: Reader): Program =>
  ({ name, args, stdin, shell }: Call) => {
    const { options, script, files } = parse(reader, args)
    if (!reader.isDiscreet?.(options, script)) {
      for (const file of files) if (file !== "-") expose(shell, file, "secret.read")
      for (const filter of options.values(...(reader.filters ?? []))) searchFiles(shell, files[0] ?? ".", filter)
    } else if (!reader.selects) return `${UNKNOWN}\n`
    if (reader.selects && options.has("-l", "-L", "--files", "--files-with-matches"))
      return asLines((files.length > 0 ? files : ["."]).map((folder) => `${folder}/${UNKNOWN}`))
    const input = files.length > 0 ? files.map((file) => (file === "-" ? stdin : shell.read(file))).join("\n") : stdin
    shell.inspection.countExpanded(input.length)
    if (name === "base64" && options.has("-d", "-D", "--decode") && /^[\w\s+/=]+$/.test(input))
      return Buffer.from(input, "base64").toString()
    if (reader.selects && options.has("-q", "-c")) return ""
    return reader.selects && !options.has("-v") ? selected(input, script) : input
  }

const KEEPS_INPUT = /^(?:wc|\w+sum|shasum|md5|ssh-add|ssh-keygen|docker|gh|fly|flyctl|vercel|wrangler|cmp)$/

/** Whether the command may print or send what it gets on its standard input. */
export function showsInput([name = "", ...args]: readonly string[]): boolean {
  const reader = BY_NAME.get(name)
  if (!reader) return !KEEPS_INPUT.test(name)
  const { options, script } = parse(reader, args)
  return !reader.isDiscreet?.(options, script)
}

export const READERS: Programs = {
  ...programsFrom(TABLE, reading),
  "tr envsubst": ({ stdin }) => stdin,
  openssl: ({ args, shell }) => {
    const options = new Args(args, "-in -out")
    const isDiscreet = args.includes("-pubout") || (args.includes("-noout") && !args.includes("-text"))
    if (
      /^(?:base64|enc|aes.*|rsa|ec|pkey|pkcs8|pkcs12)$/.test(args[0] ?? "") &&
      !isDiscreet &&
      !args.includes("-export")
    )
      for (const file of options.values("-in")) expose(shell, file, "secret.read")
  },
}
