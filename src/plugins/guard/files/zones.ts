import path from "node:path"
import type { Shell } from "../shell/shell.ts"
import { UNKNOWN } from "../shell/text.ts"
import { namesBelow, realPath, resolvePath } from "./places.ts"
import { matchesName } from "./wildcards.ts"

/** `root` is the project as a whole, and `vital` is a folder that holds the project or the home folder. */
export type Zone = "project" | "root" | "git" | "temporary" | "outside" | "vital" | "unknown"

const EVERYTHING = /^(?:\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*)$/
const REPLACEABLE_IN_GIT =
  /\.(?:lock|sample|orig|swp|pid)$|^(?:hooks|info|rebase-merge|rebase-apply|sequencer|lfs\/tmp|gc\.log|[A-Z_]+(?:_HEAD|MSG))(?:\/|$)/

const isEverything = (names: string[]): boolean => names.every((name) => EVERYTHING.test(name))

/** Follows links, those that the command itself makes included. A link at the end is followed only if `throughLink`. */
export function physicalPath(shell: Shell, written: string, throughLink: boolean, cwd = shell.cwd): string {
  let file = resolvePath(cwd, written)
  shell.inspection.countSteps(1 + (file.length >> 6) + shell.inspection.links.size)
  const follows = throughLink || /\/\.?$|^\.$/.test(written)
  for (const [link, target] of shell.inspection.links) {
    const names = namesBelow(link, file)
    if (names && (follows || names.length > 0)) file = path.posix.join(target, ...names)
  }
  if (shell.machine !== "local") return file
  return follows ? realPath(file) : path.posix.join(realPath(path.dirname(file)), path.basename(file))
}

function zoneInProject(names: string[]): Zone {
  if (isEverything(names)) return "root"
  const [first = "", ...rest] = names[0] === "**" ? names.slice(1) : names
  return matchesName(first, ".git") && !REPLACEABLE_IN_GIT.test(rest.join("/")) ? "git" : "project"
}

export function zoneOf(shell: Shell, file: string): Zone {
  const { project, home, temporary } = shell.inspection.places.real
  if (file.startsWith(`/${UNKNOWN}`)) {
    const last = path.basename(file)
    return last === UNKNOWN || EVERYTHING.test(last) ? "unknown" : last === ".git" ? "git" : "project"
  }
  const inHome = namesBelow(home, file)
  const inProject = shell.machine === "local" ? namesBelow(project, file) : undefined
  if (inProject && !namesBelow(project, home)) return zoneInProject(inProject)
  const whole = file.replace(/(?:\/\.?\*+)+$/, "") || "/"
  if (namesBelow(whole, home) || namesBelow(whole, project)) return "vital"
  // When the agent was started in the home folder or above, only what is well inside a visible folder is its own.
  if (inProject && inHome && !inHome[0]?.startsWith(".") && !isEverything(inHome.slice(1))) return "project"
  const isTemporary = (folder: string): boolean =>
    !isEverything(namesBelow(folder, file) ?? []) && !(inHome && namesBelow(folder, home))
  return temporary.some(isTemporary) ? "temporary" : "outside"
}
