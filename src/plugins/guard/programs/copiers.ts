import path from "node:path"
import { statOf } from "../../../platform/stat.ts"
import { isDisk, isVitalFile, loseSecret, overwrite, remove } from "../files/damage.ts"
import { expose, secretAt } from "../files/secrets.ts"
import { physicalPath, zoneOf } from "../files/zones.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { DOWNLOADED, linesOf } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const REMOTE = /^[^/]+:/

function endsOf(args: string[], valued: string): { options: Args; sources: string[]; destination: string } {
  const options = new Args(args, valued)
  const folder = options.value("-t", "--target-directory")
  if (folder) return { options, sources: options.operands, destination: `${folder}/` }
  return { options, sources: options.operands.slice(0, -1), destination: options.operands.at(-1) ?? "" }
}

function landingOf(shell: Shell, source: string, destination: string): string {
  const isFolder = destination.endsWith("/") || statOf(shell.resolve(destination))?.isDirectory()
  return isFolder ? `${destination}/${path.basename(source)}` : destination
}

/** A copy is as safe as its source only if it is a secret file of this project too. */
function copy(shell: Shell, source: string, landing: string): void {
  if (!secretAt(shell, source)) return
  const isInProject = (file: string): boolean =>
    !REMOTE.test(file) && zoneOf(shell, physicalPath(shell, file, false)) === "project"
  const staysBeside = path.dirname(shell.resolve(source)) === path.dirname(shell.resolve(landing))
  const staysSecret =
    secretAt(shell, landing) &&
    (staysBeside || (isInProject(landing) && /\.env/.test(source) && !/\b(?:public|static|dist)\//.test(landing)))
  if (!staysSecret) expose(shell, source, "secret.copy")
}

function move(shell: Shell, source: string, landing: string): void {
  const [from, to] = [source, landing.replace(/\*$/, "file")].map((file) =>
    zoneOf(shell, physicalPath(shell, file, false)),
  )
  const isDiscarded = to === "temporary" || /^\/dev\/null|\/\.?Trash\b/.test(landing)
  const isSystem = /^\/(?:etc|usr|bin|lib|boot|var)(?:\/[^/]+)?$/.test(shell.resolve(source))
  if (
    from === "git" ||
    from === "vital" ||
    isSystem ||
    (from === "root" && to !== "project") ||
    (from === "outside" && isDiscarded)
  )
    remove(shell, source, true)
}

function copyOrMove({ name, args, shell }: Call): string {
  const { options, sources, destination } = endsOf(args, "-t --target-directory -S -m -o -g")
  for (const source of sources) {
    const landing = landingOf(shell, source, destination)
    copy(shell, source, landing)
    if (name === "mv") move(shell, source, landing)
    const keepsOld = options.has("-n", "--no-clobber", "-i", "-b", "--backup", "--update") || secretAt(shell, source)
    const isDrastic = isDisk(landing) || /^\/dev\/(?:null|zero)$/.test(source)
    if (isDrastic || (!keepsOld && isVitalFile(shell, landing))) overwrite(shell, landing)
    else if (!keepsOld) loseSecret(shell, landing)
    shell.write(landing, shell.read(source))
  }
  return ""
}

function link({ args, shell }: Call): string {
  const { options, sources, destination } = endsOf(args, "-t")
  for (const source of sources) {
    const landing = shell.resolve(landingOf(shell, source, destination))
    copy(shell, source, landing)
    if (options.has("-f", "--force") && isVitalFile(shell, landing)) overwrite(shell, landing)
    shell.inspection.links.set(landing, shell.fork({ cwd: path.dirname(landing) }).resolve(source))
  }
  return ""
}

function synchronize({ name, args, shell }: Call): void {
  const valued = name === "scp" ? "-i -P -o -F -J" : "-e --rsh --exclude --include --exclude-from --filter -f"
  const { options, sources, destination } = endsOf(args, valued)
  if (name === "rsync" && options.has("-n")) return
  for (const source of sources) {
    const landing = landingOf(shell, source, destination)
    copy(shell, source.replace(REMOTE, ""), landing)
    if (options.has("--remove-source-files")) remove(shell, `${source}/**/*`, true)
    const deletes = args.some((arg) => /^--del(?:ete|$)/.test(arg))
    if (deletes && !REMOTE.test(destination)) remove(shell, source.endsWith("/") ? `${destination}/*` : landing, true)
  }
}

function tar({ args, shell }: Call): void {
  const [first = "", ...rest] = args
  const options = new Args(
    [first.startsWith("-") ? first : `-${first}`, ...rest],
    "-f --file -C --directory --exclude -X -T",
  )
  if (!options.has("-c", "-r", "-u", "--create", "--append")) return
  const inner = shell.fork({ cwd: shell.resolve(options.value("-C", "--directory") ?? ".") })
  for (const file of options.operands) {
    expose(inner, file, "secret.copy")
    if (options.has("--remove-files")) remove(inner, file, true)
  }
}

/** Programs that put a file's content somewhere else. */
export const COPIERS: Programs = {
  "cp mv install ditto copy-item": copyOrMove,
  ln: link,
  "rsync scp": synchronize,
  "tar gtar bsdtar": tar,
  "zip 7z 7za": ({ args, shell }) => {
    const excluded = args.findIndex((arg) => arg === "-x" || arg === "--exclude")
    const options = new Args(excluded < 0 ? args : args.slice(0, excluded))
    for (const file of options.operands) expose(shell, file, "secret.copy")
    if (options.has("-m", "--move")) for (const file of options.operands.slice(1)) remove(shell, file, true)
  },
  "gzip bzip2 xz zstd brotli lz4 gpg mail mailx mutt croc wormhole pastebinit gist": ({ args, shell }) => {
    const options = new Args(args, "-o --output -s")
    if (!options.has("--import")) for (const file of options.operands) expose(shell, file, "secret.copy")
  },
  "cpio pax sftp ftp": ({ stdin, shell }) => {
    for (const line of linesOf(stdin)) expose(shell, line.replace(/^m?put +(?:-\w +)?(\S+).*/, "$1"), "secret.copy")
  },
  "aws gsutil gcloud rclone docker podman kubectl gh": ({ args, shell }) => {
    const verb = args.findIndex((arg) => /^(?:cp|mv|sync|copy|copyto|rsync|gist|upload)$/.test(arg))
    if (verb < 0) return undefined
    const { operands } = new Args(args.slice(verb + 1), "--exclude --include --profile --region -n")
    for (const file of /^(?:gist|upload)$/.test(args[verb] ?? "") ? operands : operands.slice(0, -1))
      expose(shell, file, "secret.copy")
    return operands.at(-1) === "-" ? `${DOWNLOADED}\n` : undefined
  },
}
