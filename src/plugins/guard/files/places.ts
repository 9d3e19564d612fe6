import { existsSync, realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { entriesOf } from "../../secrets/disk.ts"
import { homeFolder, withSlashes } from "../../secrets/files.ts"
import { asUnknown, UNKNOWN, UNSET_TEMPORARY } from "../shell/text.ts"
import { matchesName } from "./wildcards.ts"

const LONGEST_PATH = 4096
const REMEMBERED_MS = 200
const TEMPORARY = ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/private/var/folders"]

/** Without TMPDIR, `$TMPDIR/x` is a new name and does no harm, but `$TMPDIR/home` is /home. */
function asExpanded(written: string): string {
  if (!written.startsWith(`${UNSET_TEMPORARY}/`)) return written
  const fromRoot = written.slice(UNSET_TEMPORARY.length)
  const first = fromRoot.split("/").find(Boolean) ?? ""
  return entriesOf("/").some(({ name }) => matchesName(first, name)) ? fromRoot : written
}

/** An absolute path with forward slashes. One whose start is not known begins with `/` and UNKNOWN. */
export function resolvePath(cwd: string, written: string): string {
  const file = asUnknown(asExpanded(written.slice(0, LONGEST_PATH)))
  return withSlashes(path.resolve(file.startsWith(UNKNOWN) ? "/" : cwd, file))
}

/** `file` with the links resolved in as much of it as exists. */
export function realPath(file: string): string {
  let existing = file
  while (!existsSync(existing) && existing !== path.dirname(existing)) existing = path.dirname(existing)
  try {
    return withSlashes(path.join(realpathSync.native(existing), file.slice(existing.length)))
  } catch {
    return file
  }
}

/** The names that lead from `folder` down to `file`, or undefined if it is elsewhere. */
export function namesBelow(folder: string, file: string): string[] | undefined {
  if (file === folder) return []
  const prefix = folder.endsWith("/") ? folder : `${folder}/`
  return file.startsWith(prefix) ? file.slice(prefix.length).split("/") : undefined
}

function repositoryOf(folder: string, home: string): string | undefined {
  // A repository of dotfiles does not make the whole home folder one project.
  if (namesBelow(folder, home)) return undefined
  if (existsSync(`${folder}/.git`)) return folder
  return folder === path.dirname(folder) ? undefined : repositoryOf(path.dirname(folder), home)
}

interface RealPlaces {
  project: string
  home: string
  temporary: string[]
}

/** Resolving these links is much of a check's time, so calls in quick succession share the answer. */
let latest: { key: string; until: number; real: RealPlaces } | undefined

function realPlaces(writtenDirectory: string, writtenHome: string): RealPlaces {
  const key = `${writtenDirectory}\0${writtenHome}`
  if (latest?.key === key && performance.now() < latest.until) return latest.real
  const [directory, home] = [realPath(writtenDirectory), realPath(writtenHome)]
  const project = repositoryOf(directory, home) ?? directory
  const real = { project, home, temporary: [...TEMPORARY, realPath(tmpdir())] }
  latest = { key, until: performance.now() + REMEMBERED_MS, real }
  return real
}

/** The folders that paths are judged against. Each is looked up when first needed, since most commands need none. */
export class Places {
  readonly #directory: string
  #real?: RealPlaces

  constructor(directory: string) {
    this.#directory = directory
  }

  get home(): string {
    return homeFolder()
  }

  get real(): RealPlaces {
    return (this.#real ??= realPlaces(this.#directory, this.home))
  }
}
