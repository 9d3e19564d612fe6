import { V1_ON_V2 } from "../../contract/support/v1-on-v2.ts"
import type { Check } from "./check.ts"

/** How each hook of a bridged plugin differs on this OpenCode. */
export const bridgeLimits: Check = ({ plugins }) => {
  for (const { state, hooks, findings } of plugins) {
    for (const hook of state === "bridged" ? hooks : []) {
      const { level = "full", note } = V1_ON_V2.Hooks?.[hook] ?? {}
      if (level !== "full")
        findings.push({
          check: "bridge-limit",
          severity: level === "none" ? "warning" : "note",
          message: `${hook}: ${note}`,
        })
    }
  }
}
