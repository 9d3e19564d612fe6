import { statOf } from "../../../platform/stat.ts"
import type { Shell } from "../shell/shell.ts"
import { withoutUnset } from "../shell/text.ts"
import { namesBelow } from "./places.ts"
import { physicalPath, zoneOf, type Zone } from "./zones.ts"

/** Volumes can have any name, so it is the devices that hold no data that are listed. */
const DISK =
  /^\/dev\/(?!(?:null|zero|full|u?random|console|kmsg|log|clipboard)$|std|tty|cu\.|fd\/|pts\/|shm\b|tcp\/|udp\/|mqueue\/)./
/** In a container, only the root and the usual homes of volumes outlive it. */
const KEPT_BY_CONTAINERS = /^\/(?:\*?$|data\b|var\/lib\/(?!apt)|bitnami|mnt\/)/
const SETTINGS_IN_HOME = /^\.(?:\w+rc|\w*profile|zshenv|gitconfig|\w+_history|ssh\/.+)$/
const SYSTEM_SETTINGS = /^(?:\/private)?\/etc\/(?:passwd|g?shadow|group|sudoers|fstab|hosts|ssh\/sshd_config)$/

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

/** A file that logging in or starting up depends on. */
export function isVitalFile(shell: Shell, written: string): boolean {
  const file = shell.resolve(written)
  const inHome = namesBelow(shell.inspection.places.home, file)?.join("/")
  return SETTINGS_IN_HOME.test(inHome ?? "") || SYSTEM_SETTINGS.test(file)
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
  for (const folder of shell.otherFolders) {
    const otherFile = physicalPath(shell, written, false, folder)
    const otherRule = RULE_FOR[zoneOf(shell, otherFile)]
    if (otherRule) inspection.report(otherRule, `${otherFile}, if the cd to ${shell.cwd} fails or is skipped`)
  }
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
  if (isVitalFile(shell, written) || hasContent(shell, file)) inspection.report("delete.overwrite", file)
}
