import { secretAt } from "../files/secrets.ts"
import { matchesCommand, parsePattern } from "../rules/patterns.ts"
import { Args } from "../shell/args.ts"
import { SECRET } from "../shell/text.ts"
import type { Programs } from "./program.ts"

const VALUED =
  "-n --namespace --context --cluster --kubeconfig -l --selector --field-selector --grace-period --timeout -f --filename -k -o --output --from-file --from-env-file"
const DELETES = parsePattern("kubectl delete !-h")
const REPLACED_BY_ITSELF = /^(?:po|pods?|jobs?)(?:\/|$)/

/** `delete KIND NAME…`, or `delete KIND/NAME…`. A name or a namespace that reads like a kind is none. */
export const KUBERNETES_DELETING: Programs = {
  "kubectl oc k": ({ name, args, shell }) => {
    if (!matchesCommand(DELETES, args)) return
    const { operands } = new Args(args, VALUED)
    const [first = "", ...rest] = operands.slice(operands.indexOf("delete") + 1)
    const kinds = first.includes("/") ? [first, ...rest] : first.split(",")
    if (!kinds.every((kind) => REPLACED_BY_ITSELF.test(kind)))
      shell.inspection.report("cloud.cluster", [name, ...args].join(" "))
  },
}

/** A dry run prints the manifest too, with the content of its files. */
export const KUBERNETES_PRINTING: Programs = {
  "kubectl oc k": ({ args, shell }) => {
    const options = new Args(args, VALUED)
    const files = options.values("--from-file", "--from-env-file").map((source) => source.replace(/^[^=]*=/, ""))
    const prints = (options.value("-o", "--output") ?? "name") !== "name"
    return prints && files.some((file) => secretAt(shell, file)) ? `${SECRET}\n` : undefined
  },
}
