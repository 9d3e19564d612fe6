import path from "node:path"
import { isSecretName } from "../../secrets/shapes.ts"
import { Args } from "../shell/args.ts"
import { asLines, SECRET, UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const withEscapes = (text: string): string => text.replace(/\\[n0]/g, "\n").replaceAll("\\t", "\t")

function printf({ args, shell }: Call): string {
  const [format = "", ...values] = args.slice(args[0] === "-v" ? 2 : args[0] === "--" ? 1 : 0)
  let output = ""
  let used = 0
  do {
    const before = used
    output += withEscapes(format).replace(/%[-\d.]*[a-zA-Z]/g, () => values[used++] ?? "")
    shell.inspection.countExpanded(format.length)
    if (used === before) break
  } while (used < values.length)
  if (args[0] !== "-v") return output
  shell.assign(args[1] ?? "", [output])
  return ""
}

function mktemp({ args, shell }: Call): string {
  const options = new Args(args, "-p")
  const [template] = options.operands
  const isRelative = template !== undefined && !options.has("-t", "--tmpdir", "-p")
  return isRelative ? shell.resolve(template) : `${options.value("-p", "--tmpdir") ?? "/tmp"}/tmp.XXXXXX`
}

const eachOperand =
  (print: (operand: string, call: Call) => string) =>
  (call: Call): string =>
    asLines(new Args(call.args).operands.map((operand) => print(operand, call)))

/** Programs whose output later commands build on. */
export const PRINTERS: Programs = {
  echo: ({ args }) => {
    const hasOptions = /^-[neE]+$/.test(args[0] ?? "")
    const text = `${args.slice(hasOptions ? 1 : 0).join(" ")}\n`
    return hasOptions && args[0]?.includes("e") ? withEscapes(text) : text
  },
  printf,
  mktemp,
  pwd: ({ shell }) => `${shell.cwd}\n`,
  dirname: eachOperand((file) => path.posix.dirname(file)),
  basename: ({ args: [file = "", suffix] }) => path.posix.basename(file, suffix).replace(/^\*$/, UNKNOWN),
  "realpath readlink": eachOperand((file, { shell }) => shell.resolve(file)),
  which: eachOperand((name) => `/usr/bin/${name}`),
  command: ({ args }) => (args[0] === "-v" ? `/usr/bin/${args[1]}\n` : undefined),
  "date seq whoami id hostname uname uuidgen nproc": () => "1\n",
  "npm pnpm": ({ args, shell }) => {
    if (args.length === 1 && args[0] === "prefix") return shell.inspection.places.real.project
    return args.length === 1 && args[0] === "root" ? `${shell.inspection.places.real.project}/node_modules` : undefined
  },
  "env printenv set export declare": ({ name, args, shell }) => {
    const { operands } = new Args(args)
    const shown = name === "printenv" ? operands : []
    const showsSecrets =
      operands.length === 0
        ? name !== "set" || args.length === 0
        : shown.some((variable) => isSecretName(variable) || variable.endsWith("URL"))
    return shell.sourced === "secrets" && showsSecrets ? `${SECRET}\n` : undefined
  },
}
