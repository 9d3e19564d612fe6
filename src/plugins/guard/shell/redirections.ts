import type { Redirection } from "unbash"
import { overwrite } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import type { Shell } from "./shell.ts"
import { UNKNOWN } from "./text.ts"
import { expandHereDoc, expandText } from "./words.ts"

/** Runs `body` with its input and output redirected. `showsInput` is false for a program that keeps input to itself. */
export function redirected(
  redirections: readonly Redirection[],
  shell: Shell,
  stdin: string,
  showsInput: boolean,
  body: (stdin: string) => string,
): string {
  let input = stdin
  let destination: { file: string; appends: boolean } | undefined
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") {
      const { parts, text } = redirection.body
      input = parts ? expandHereDoc(parts, shell) : text
      shell.inspection.countExpanded(input.length)
      continue
    }
    const { operator, descriptor } = redirection
    const target = redirection.target ? expandText(redirection.target, shell) : UNKNOWN
    if (operator === "<<<") input = `${target}\n`
    else if (operator.endsWith("&") && /^\d*-?$/.test(target)) continue
    else if (operator.startsWith("<")) {
      if (showsInput) expose(shell, target, "secret.read")
      input = shell.read(target)
    } else {
      const appends = operator.endsWith(">>")
      overwrite(shell, target, appends)
      if (descriptor?.type !== "FileDescriptor" || descriptor.value === 1) destination = { file: target, appends }
    }
  }
  const output = body(input)
  if (!destination || /^\/dev\/std(?:out|err)$/.test(destination.file)) return output
  shell.write(destination.file, output, destination.appends)
  return ""
}
