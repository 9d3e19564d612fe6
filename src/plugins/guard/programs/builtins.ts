import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { isKnown, linesOf, UNKNOWN, UNSET, withoutUnset, wordsOf } from "../shell/text.ts"
import { expose, secretAt } from "../files/secrets.ts"
import type { Call, Programs } from "./program.ts"

function changeDirectory(shell: Shell, target: string): string {
  shell.assign("OLDPWD", [shell.cwd])
  shell.cwd = shell.resolve(target)
  shell.otherFolders = []
  return ""
}

const previousDirectory = (shell: Shell): string => shell.variable("OLDPWD", [UNKNOWN]).join("")

function read({ args, stdin, shell }: Call): string {
  const options = new Args(args, "-a -d -n -N -p -t -u")
  const line = linesOf(stdin)[0] ?? UNKNOWN
  const names = options.operands.length > 0 ? options.operands : ["REPLY"]
  const words = names.length === 1 ? [line] : wordsOf(line)
  names.forEach((name, index) => shell.assign(name, [words[index] ?? words.at(-1) ?? UNKNOWN]))
  for (const name of options.values("-a")) shell.assign(name, wordsOf(line))
  return ""
}

function source({ args: [file = ""], stdin, shell }: Call): string {
  if (secretAt(shell, file)) shell.sourced = "secrets"
  if (shell.traces) expose(shell, file, "secret.read")
  shell.sourced ??= "script"
  return shell.run(file === "/dev/stdin" ? stdin : shell.read(file))
}

function set({ args, shell }: Call): string | undefined {
  if (args.length === 0) return undefined
  if (args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg))) shell.stopsOnError = true
  if (args.some((arg) => /^-[a-z]*u|^nounset$/.test(arg))) shell.stopsOnUnset = true
  for (const arg of args) if (/^[-+][a-z]*[xv]/.test(arg)) shell.traces = arg.startsWith("-")
  if (args.includes("--")) shell.positional = ["sh", ...args.slice(args.indexOf("--") + 1)]
  return ""
}

/** What a shell does itself: these change its state. */
export const BUILTINS: Programs = {
  "cd pushd chdir": ({ args, shell }) => {
    const [target = shell.homeOf("")] = new Args(args).operands
    return changeDirectory(shell, target === "-" ? previousDirectory(shell) : target)
  },
  popd: ({ shell }) => changeDirectory(shell, previousDirectory(shell)),
  read,
  "mapfile readarray": ({ args, stdin, shell }) => shell.assign(args.at(-1) ?? "", linesOf(stdin)),
  "source .": source,
  eval: ({ args, stdin, shell }) => {
    if (!isKnown(withoutUnset(args.join("")))) shell.sourced ??= "script"
    return shell.run(args.join(" "), stdin)
  },
  trap: ({ args, shell }) => shell.fork().run(new Args(args).operands[0] ?? ""),
  set,
  shift: ({ shell }) => void (shell.positional = shell.positional.toSpliced(1, 1)),
  unset: ({ args, shell }) => args.forEach((name) => shell.assign(name, [UNSET])),
  "test [": ({ args, shell }) => {
    shell.stopsOnUnset ||= args.includes(UNSET)
    for (const arg of new Args(args).operands) shell.inspection.tested.add(shell.resolve(arg))
    return ""
  },
  mkdir: ({ args, shell }) => {
    for (const folder of new Args(args, "-m").operands) shell.inspection.made.add(shell.resolve(folder))
    return ""
  },
  "exit return continue": ({ shell }) => void shell.exits++,
  "true false : local": () => "",
}
