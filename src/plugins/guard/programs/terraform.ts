import { Args } from "../shell/args.ts"
import type { Programs } from "./program.ts"

const DESTROYING_PLAN = "a plan that destroys"

/** A saved plan carries `-destroy` over to the command that applies it. */
export const TERRAFORM: Programs = {
  "terraform tofu terragrunt": ({ args, shell }) => {
    const options = new Args(
      args.map((arg) => arg.replace(/^-(?=\w)/, "--")),
      "--out",
    )
    const [verb, plan = ""] = options.operands
    if (verb === "plan" && options.has("--destroy"))
      for (const file of options.values("--out")) shell.write(file, DESTROYING_PLAN)
    if (verb === "apply" && shell.read(plan) === DESTROYING_PLAN) shell.inspection.report("cloud.destroy", plan)
  },
}
