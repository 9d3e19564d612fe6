import { isDisk, overwrite, remove } from "../files/damage.ts"
import { Args } from "../shell/args.ts"
import type { Call, Programs } from "./program.ts"

const removing =
  (valued: string, alwaysRecursive = false) =>
  ({ args, shell }: Call): string => {
    const options = new Args(args, valued)
    for (const file of options.operands) {
      if (isDisk(file)) overwrite(shell, file)
      else remove(shell, file, alwaysRecursive || options.has("-r", "-R", "--recursive"))
    }
    return ""
  }

/** Programs that delete files or empty them. */
export const DELETERS: Programs = {
  "rm grm unlink srm wipe remove-item": removing(""),
  "rimraf del del-cli premove trash trash-put": removing("", true),
  shred: removing("-n -s --iterations --size"),
  truncate: removing("-s -r --size --reference"),
  shx: ({ args, shell }) => shell.call(args),
  gio: ({ args, shell }) => (/^(?:trash|remove)$/.test(args[0] ?? "") ? shell.call(["trash", ...args.slice(1)]) : ""),
  "tee sponge": ({ args, stdin, shell }) => {
    const options = new Args(args)
    for (const file of options.operands) {
      overwrite(shell, file, options.has("-a", "--append"))
      shell.write(file, stdin, options.has("-a", "--append"))
    }
    return stdin
  },
}
