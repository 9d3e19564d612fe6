import { overwrite } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import { asLines, linesOf, UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

// sed and awk are also used to turn a list into commands. Only the forms that wrap each line in text are followed.

const WRAPS_LINES = /^s(.)(\^|\$|\^?\.\*\$?)\1(.*)\1g?$/
const LEAVES_NOTHING = /^\s*(?:(?:1,\$|\/(?:\^|\$|\.\*?)\/)? ?[dQ]|s(.)\^?\.[*+]\$?\1\1g?)\s*$/
const AWK_ACTION = /\b(print|system)\b[ (]*((?:"[^"]*"|\$\w+|[ ,])+)/

/** sed's `r file`, and awk's `getline < "file"`. */
const READS_FILE = /(?:^|[;\d$/])r +(\S+)$|\bgetline[ \w]{0,40}< *"([^"]+)"/

function readNamedFiles({ args, shell }: Call): void {
  for (const arg of args) {
    const [, bare, file = bare] = READS_FILE.exec(arg) ?? []
    if (file) expose(shell, file, "secret.read")
  }
}

/** With `-i`, a script that leaves no line empties the file. */
function emptyInPlace({ args, shell }: Call): void {
  const options = new Args(args, "-e --expression -f")
  if (!options.has("-i", "--in-place", "-I") || options.has("-f")) return
  // On macOS, `-i` takes a suffix, which is mostly empty.
  const operands = options.operands.filter(Boolean)
  const script = options.values("-e", "--expression").join(";") || (operands.shift() ?? "")
  const printsNothing = options.has("-n", "--quiet", "--silent") && !/[pPw]/.test(script)
  if (printsNothing || LEAVES_NOTHING.test(script)) for (const file of operands) overwrite(shell, file)
}

function sed({ args, stdin }: Call): string | undefined {
  const [, , anchor, text = ""] = WRAPS_LINES.exec(args.at(-1) ?? "") ?? []
  if (!anchor) return undefined
  const template = anchor === "^" ? `${text}&` : anchor === "$" ? `&${text}` : text
  return asLines(linesOf(stdin).map((line) => template.replaceAll("\\/", "/").split("&").join(line)))
}

function awk({ args, stdin, shell }: Call): string | undefined {
  const [, action, expression = ""] = AWK_ACTION.exec(new Args(args, "-F -v").operands[0] ?? "") ?? []
  if (!expression.includes('"')) return undefined
  const valueFor = (line: string): string =>
    expression.replace(
      /"([^"]*)"|\$\w+|[ ,]/g,
      (piece, text?: string) => text ?? (piece === "," ? " " : piece === " " ? "" : line),
    )
  const output = asLines(linesOf(stdin || `./${UNKNOWN}`).map(valueFor))
  return action === "system" ? shell.fork().runIfScript(output) : output
}

export const EDITORS: Programs = {
  "sed gsed": (call) => (emptyInPlace(call), sed(call)),
  "awk gawk mawk": awk,
  "sed gsed awk gawk mawk": readNamedFiles,
}
