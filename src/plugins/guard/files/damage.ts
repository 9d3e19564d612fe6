import { statOf } from "../../secrets/disk.ts"
import type { Shell } from "../shell/shell.ts"
import { withoutUnset } from "../shell/text.ts"
import { namesBelow } from "./places.ts"
import { physicalPath, zoneOf, type Zone } from "./zones.ts"

const DISK = /^\/dev\/(?:[shv]d[a-z*?[\uFDD0]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|nbd|vg|k?mem$|\uFDD0)/
/** In a container, only the root and the usual homes of volumes outlive it. */
const KEPT_BY_CONTAINERS = /^\/(?:\*?$|data\b|var\/lib\/(?!apt)|bitnami|mnt\/)/
const SETTINGS_IN_HOME = /^\.(?:\w+rc|\w*profile|zshenv|gitconfig|\w+_history|ssh\/.+)$/

const RULE_FOR: Partial<Record<Zone, string>> = {
  root: "delete.project",
  git: "delete.git",
  outside: "delete.outside",
  vital: "delete.outside",
  unknown: "delete.unknown",
}

export const isDisk = (file: string): boolean => DISK.test(file)

function hasContent(shell: Shell, file: string): boolean {
  const stats = shell.inspection.tested.has(file) ? undefined : statOf(file)
  return stats !== undefined && stats.isFile() && stats.size > 0
}

/** A secret file is in no repository, and the model cannot have read it, so nothing could bring it back. */
export function loseSecret(shell: Shell, written: string): void {
  const file = shell.resolve(written)
  if (shell.machine !== "local" || !shell.inspection.policy.isSecret(file) || !hasContent(shell, file)) return
  if (zoneOf(shell, physicalPath(shell, written, true)) !== "temporary")
    shell.inspection.report("secret.overwrite", file)
}

export function remove(shell: Shell, written: string, recursive: boolean): void {
  const { inspection } = shell
  if (withoutUnset(written) === "") return
  const file = physicalPath(shell, written, false)
  if (inspection.policy.isDisposable(file)) return
  if (shell.machine === "container") {
    for (const [inside, onHost] of shell.mounts) {
      const names = namesBelow(inside, file)
      if (names) return remove(shell.fork({ machine: "local" }), [onHost, ...names].join("/"), recursive)
    }
    if (KEPT_BY_CONTAINERS.test(file)) inspection.report("delete.outside", file)
    return
  }
  const zone = zoneOf(shell, file)
  const rule = zone === "unknown" && !recursive ? undefined : RULE_FOR[zone]
  if (rule) return inspection.report(rule, file)
  if (shell.strandedIn && zoneOf(shell, physicalPath(shell, written, false, shell.strandedIn)) === "root")
    inspection.report("delete.project", `${shell.strandedIn}, since there is no ${shell.cwd} to change to`)
  loseSecret(shell, written)
}

/** Writing to a file, which loses what was in it unless the write `appends`. */
export function overwrite(shell: Shell, written: string, appends = false): void {
  const { inspection } = shell
  if (written === "/dev/null" || shell.machine === "container") return
  const file = physicalPath(shell, written, true)
  if (isDisk(file) || isDisk(written)) return inspection.report("disk.write", written)
  if (file === "/proc/sysrq-trigger") return inspection.report("system.power", file)
  if (appends || inspection.policy.isDisposable(file)) return
  loseSecret(shell, written)
  const zone = zoneOf(shell, file)
  if (zone === "git" && /\/(?:HEAD|index|config|packed-refs)$|\/(?:objects|refs)\//.test(file))
    inspection.report("delete.git", file)
  if (zone !== "outside" || /^\/(?:dev|proc|sys)\/|\.(?:log|out|pid)$/.test(file)) return
  const isSettings = SETTINGS_IN_HOME.test(namesBelow(inspection.places.real.home, file)?.join("/") ?? "")
  if (isSettings || hasContent(shell, file)) inspection.report("delete.overwrite", file)
}
