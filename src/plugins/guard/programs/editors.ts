import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import { asLines, linesOf, UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

// sed and awk are also used to turn a list into commands. Only the forms that wrap each line in text are followed.

const WRAPS_LINES = /^s(.)(\^|\$|\^?\.\*\$?)\1(.*)\1g?$/
const AWK_ACTION = /\b(print|system)\b[ (]*((?:"[^"]*"|\$\w+|[ ,])+)/

/** sed's `r file`, and awk's `getline < "file"`. */
const READS_FILE = /(?:^|[;\d$/])r +(\S+)$|\bgetline[ \w]{0,40}< *"([^"]+)"/

function readNamedFiles({ args, shell }: Call): void {
  for (const arg of args) {
    const [, bare, file = bare] = READS_FILE.exec(arg) ?? []
    if (file) expose(shell, file, "secret.read")
  }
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

export const EDITORS: Programs = { "sed gsed": sed, "awk gawk mawk": awk, "sed gsed awk gawk mawk": readNamedFiles }
