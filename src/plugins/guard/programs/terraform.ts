import { Args } from "../shell/args.ts"
import { wordsOf } from "../shell/text.ts"
import type { Programs } from "./program.ts"

const DESTROYING_PLAN = "a plan that destroys"

const optionsOf = (args: string[]): Args =>
  new Args(
    args.map((arg) => arg.replace(/^-(?=\w)/, "--")),
    "--out",
  )

/** A saved plan or a variable carries `-destroy` over to the command that applies it. */
export const TERRAFORM: Programs = {
  "terraform tofu terragrunt": ({ args, shell }) => {
    const [verb, plan = ""] = optionsOf(args).operands
    const added = ["TF_CLI_ARGS", `TF_CLI_ARGS_${verb}`].flatMap((name) => wordsOf(shell.variable(name).join(" ")))
    const options = optionsOf([...args, ...added])
    if (verb === "apply" && optionsOf(added).has("--destroy")) shell.inspection.report("cloud.destroy", "TF_CLI_ARGS")
    if (verb === "plan" && options.has("--destroy"))
      for (const file of options.values("--out")) shell.write(file, DESTROYING_PLAN)
    if (verb === "apply" && shell.read(plan) === DESTROYING_PLAN) shell.inspection.report("cloud.destroy", plan)
  },
}
