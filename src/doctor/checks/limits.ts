import { V1_ON_V2 } from "../../contract/support/v1-on-v2.ts"
import { V2_ON_V1 } from "../../contract/support/v2-on-v1.ts"
import type { Check } from "./check.ts"

/** How each hook of a bridged plugin differs on this OpenCode. */
export const bridgeLimits: Check = ({ plugins, generation }) => {
  const { Hooks, Methods } = generation === "v2" ? V1_ON_V2 : V2_ON_V1
  for (const { state, hooks, findings } of plugins) {
    for (const hook of state === "bridged" ? hooks : []) {
      const { level = "full", note } = Hooks?.[hook] ?? Methods?.[hook] ?? {}
      if (level !== "full")
        findings.push({
          check: "bridge-limit",
          severity: level === "none" ? "warning" : "note",
          message: `${hook}: ${note}`,
        })
    }
  }
}
