import { permissionRequestToV1 } from "../../../translate/permission-requests.ts"
import type { Bridge } from "../bridge.ts"
import type { EventTable } from "./table.ts"

const SAME_ON_BOTH = [
  "installation.updated",
  "installation.update-available",
  "mcp.tools.changed",
  "permission.replied",
  "pty.created",
  "pty.deleted",
  "pty.exited",
  "pty.updated",
  "vcs.branch.updated",
]

export function otherEvents({ publish }: Bridge): EventTable {
  const passOn = ({ type, data }: { type: string; data: object }): void => publish(type, data)
  return {
    ...Object.fromEntries(SAME_ON_BOTH.map((type) => [type, passOn])),
    "permission.asked": ({ data }) => publish("permission.asked", permissionRequestToV1(data)),
  }
}
