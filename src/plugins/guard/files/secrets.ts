import { existsSync } from "node:fs"
import path from "node:path"
import { entriesOf } from "../../secrets/disk.ts"
import { HOME_SECRETS } from "../../secrets/files.ts"
import type { Shell } from "../shell/shell.ts"
import { isKnown } from "../shell/text.ts"
import { namesBelow } from "./places.ts"
import { hasWildcard, matchesName } from "./wildcards.ts"
import { physicalPath } from "./zones.ts"

const SECRET_FOLDER = /^\.(?:ssh|aws|azure|gnupg|kube|docker|password-store|config\/(?:gcloud|gh))(?:\/\*+)*$/
const FOLDERS_MATCHED = 200

/** The files that a pattern matches, looking in a bounded number of folders. `**` stands for no folder at all. */
function matchesOf(pattern: string): string[] {
  const names = pattern.split("/").filter((name) => name !== "**")
  return names.slice(1).reduce(
    (folders, name) =>
      folders.slice(0, FOLDERS_MATCHED).flatMap((folder) => {
        if (!hasWildcard(name)) return [`${folder}/${name}`]
        const entries = entriesOf(`${folder}/`).filter((entry) => matchesName(name, entry.name))
        return entries.map((entry) => `${folder}/${entry.name}`)
      }),
    names.slice(0, 1),
  )
}

/** A search from the home folder or above reaches the well-known files, however deep they are. */
function wellKnownMatches(pattern: string, home: string): string[] {
  const [start = "", name] = pattern.split("/**/")
  if (!name || !namesBelow(start || "/", home)) return []
  const withContent = (place: string): string[] => [place, ...entriesOf(place).map((entry) => `${place}/${entry.name}`)]
  return HOME_SECRETS.flatMap((place) => withContent(`${home}/${place}`)).filter((file) =>
    matchesName(name, path.basename(file)),
  )
}

/** The secret file or folder that `written` leads to: by its name, through a link or through a wildcard. */
export function secretAt(shell: Shell, written: string): string | undefined {
  const { policy, places, links } = shell.inspection
  const isSecret = (file: string): boolean =>
    policy.isSecret(file) || SECRET_FOLDER.test(namesBelow(places.home, file)?.join("/") ?? "")
  const file = shell.resolve(written)
  shell.inspection.countSteps(hasWildcard(file) ? 20 : 1)
  if (!hasWildcard(file) || existsSync(file)) {
    if (isSecret(file)) return file
    const target = links.size > 0 || existsSync(file) ? physicalPath(shell, written, true) : file
    return target !== file && isSecret(target) ? target : undefined
  }
  const matches =
    shell.machine === "local" && !file.endsWith("/**/*")
      ? [...matchesOf(file), ...wellKnownMatches(file, places.home)].filter(existsSync)
      : []
  // A pattern that spells a secret's name may match deeper down, or on another machine.
  const bare = `${path.dirname(file)}/${path.basename(file).replace(/^\*(?=\.env)|\*$/g, "")}`
  return (
    matches.find(isSecret) ?? (matches.length === 0 || file.includes("**") ? [file, bare].find(isSecret) : undefined)
  )
}

/** The content of `written` is shown, or goes where it could be shown. */
export function expose(shell: Shell, written: string, rule: "secret.read" | "secret.copy"): void {
  const secret = secretAt(shell, written)
  // A file that the command has just made holds nothing that the model did not write.
  if (secret && (existsSync(secret) || !isKnown(shell.read(written)))) shell.inspection.report(rule, secret)
}
