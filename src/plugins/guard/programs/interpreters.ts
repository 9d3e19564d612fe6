import { inspectCode } from "../code/inspect.ts"
import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { DOWNLOADED } from "../shell/text.ts"
import { programsFrom, type Call, type Program, type Programs } from "./program.ts"

const STANDARD_INPUT = /^(?:-|\/dev\/stdin)$/
const RUNS_ITS_INPUT = /(?:^|[\s;])(?:exec|eval)\([^\n]{0,60}(?:stdin|STDIN|\(0\b)/
const RUNS_A_DOWNLOAD =
  /(?:^|[\s;])(?:exec|eval)\([^\n]{0,60}(?:urlopen|requests\.get|fetch|URI\.open)\(|\.text\(\)\)\.then\((?:\w+ ?=> ?)?eval\b/
const SCRIPT_NAME = /\.(?:sh|bash|run)$|\/(?:install|setup|bootstrap)[\w-]*$/

function runShell({ args, stdin, shell }: Call): string | undefined {
  const words = args.map((arg) => (/^(?:\+[a-zO]+|-[a-z]+o)$/.test(arg) ? `-${arg.slice(1)}` : arg))
  const options = new Args(words, "-o -O --rcfile --init-file", true)
  if (options.has("-n", "--version", "--help")) return undefined
  const [first = "-", ...rest] = options.operands
  const traces = options.has("-x", "-v")
  if (options.has("-c")) return shell.fork({ positional: rest.length > 0 ? rest : ["sh"], traces }).run(first, stdin)
  if (options.has("-s") || STANDARD_INPUT.test(first))
    return shell.fork({ positional: ["sh", ...options.operands] }).run(stdin)
  if (traces) expose(shell, first, "secret.read")
  return shell.fork({ positional: options.operands }).run(shell.read(first), stdin)
}

/** A file run by its path. Only one that the command itself wrote is known. */
export function runFile(file: string, args: string[], stdin: string, shell: Shell): string | undefined {
  const text = shell.read(file)
  const interpreter =
    /^#! ?(?:\S*\/env )?(\S+)/.exec(text)?.[1] ?? (SCRIPT_NAME.test(file) && text.length > 1 ? "sh" : undefined)
  return interpreter ? shell.call([interpreter, file, ...args], stdin) : undefined
}

interface Language {
  /** Options whose value is code. */
  code: string[]
  valued?: string
}

const LANGUAGES: Record<string, Language> = {
  "python pypy py": { code: ["-c"], valued: "-W -X -m" },
  "node nodejs bun tsx ts-node zx": {
    code: ["-e", "--eval", "-p", "--print", "-pe"],
    valued: "-r --require --import --env-file --input-type",
  },
  deno: { code: [] },
  "ruby perl": { code: ["-e", "-E"], valued: "-r -I -M" },
  "lua luajit rscript julia elixir osascript": { code: ["-e"] },
  php: { code: ["-r"], valued: "-d" },
}

const interpreting =
  ({ code, valued = "" }: Language): Program =>
  ({ name, args, stdin, shell }) => {
    const words = /^(?:deno|bun)$/.test(name) && /^(?:eval|run)$/.test(args[0] ?? "") ? args.slice(1) : args
    const module = name.startsWith("py") ? args.indexOf("-m") : -1
    if (module >= 0 && module < 3) return shell.call(args.slice(module + 1), stdin)
    const options = new Args(words, `${code.join(" ")} ${valued}`, true)
    const inline = args[0] === "eval" ? options.operands : options.values(...code)
    const [file = "-"] = options.operands
    // Scripts such as manage.py and artisan are programs with rules of their own.
    if (inline.length === 0 && /(?:manage\.py|artisan|console|rails|\.bin\/\w+)$/.test(file))
      return shell.call(options.operands, stdin)
    const filtersFiles = code.includes("-E") && options.has("-n", "-p") && !options.has("-i")
    if (filtersFiles) for (const operand of options.operands) expose(shell, operand, "secret.read")
    const source = inline.length > 0 ? inline.join("\n") : STANDARD_INPUT.test(file) ? stdin : shell.read(file)
    const isDownload = source.trimStart().startsWith(DOWNLOADED) || (name === "deno" && /^https?:/.test(file))
    if (isDownload || RUNS_A_DOWNLOAD.test(source) || (stdin.includes(DOWNLOADED) && RUNS_ITS_INPUT.test(source)))
      return shell.inspection.report("download.run", `a download, with ${name}`)
    const inner = shell.fork({ positional: inline.length > 0 ? ["-c", ...options.operands] : options.operands })
    if (options.has("--env-file") || options.value("-r", "--require")?.startsWith("dotenv")) inner.sourced = "secrets"
    const prints = code.includes("-p") && options.has("-p", "--print", "-pe")
    return inspectCode(
      prints ? `print(${source})` : source,
      inner,
      code.includes("-p") || name === "deno" ? "javascript" : "other",
    )
  }

export const INTERPRETERS: Programs = {
  "sh bash zsh dash ksh ash fish csh tcsh mksh": runShell,
  "pwsh powershell iex invoke-expression": ({ args, stdin, shell }) => {
    if (stdin.includes(DOWNLOADED)) shell.inspection.report("download.run", "a download")
    if (/^-c(?:ommand)?$/i.test(args.at(-2) ?? "")) shell.fork().call((args.at(-1) ?? "").split(" "))
  },
  uv: ({ args, stdin, shell }) =>
    args[0] === "run" && args.at(-1) === "-" ? shell.call(["python"], stdin) : undefined,
  java: ({ args, shell }) =>
    args[0] === "-jar" ? shell.call([(args[1] ?? "").replace(/(?:-[\d.]+)?\.jar$/, ""), ...args.slice(2)]) : undefined,
  ...programsFrom(LANGUAGES, interpreting),
}
