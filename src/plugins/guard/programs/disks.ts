import { isDisk, overwrite } from "../files/damage.ts"
import { namesBelow } from "../files/places.ts"
import { expose, secretAt } from "../files/secrets.ts"
import { physicalPath, zoneOf } from "../files/zones.ts"
import { Args } from "../shell/args.ts"
import { isKnown } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const OPEN_TO_ALL = /^[0-7]?[0-7]{2}[2367]$|(?:^|,)[ug]*[ao][ugo]*[+=][rxX]*w/
const LOCKS_OUT = /^0?0{1,3}$|(?:^|,)[au]?[ugo]*-(?:rwx|r|rw)$|^a=$/
const READABLE_BY_OTHERS = /^[0-7]?[0-7]{2}[4-7]$|(?:^|,)(?:[ug]*[ao][ugo]*)?[+=]r/
const SYSTEM =
  /^\/(?:[^/]*$|etc\/(?:passwd|g?shadow|group|sudoers|ssh\b)|(?:usr\/)?(?:s?bin|lib\w*)(?:\/|$)|boot\/|dev\/|var\/run\/docker\.sock)/

function changePermissions({ name, args, shell }: Call): void {
  const { inspection } = shell
  const isMode = (arg: string): boolean => name === "chmod" && /^-[rwx]+$/.test(arg)
  const options = new Args(
    args.map((arg) => (isMode(arg) ? `a${arg}` : arg)),
    name === "setfacl" ? "-m -x" : "",
  )
  const [mode = "", ...files] =
    name === "setfacl" || options.has("--reference") ? ["", ...options.operands] : options.operands
  const recursive = options.has("-R", "--recursive")
  const isDrastic = name === "chmod" && (OPEN_TO_ALL.test(mode) || LOCKS_OUT.test(mode))
  for (const written of shell.machine === "container" ? [] : files) {
    const file = physicalPath(shell, written, true)
    const zone = zoneOf(shell, file)
    const isMany = recursive || file.includes("/**/")
    const opensSecret =
      name === "chmod" && zone === "outside" && READABLE_BY_OTHERS.test(mode) && secretAt(shell, written)
    if (opensSecret || (isDrastic && isMany && (zone === "root" || zone === "git")))
      inspection.report("permissions.open", file)
    if ((zone !== "outside" && zone !== "vital") || inspection.policy.isDisposable(file)) continue
    // Mending the owner or mode of ~/.npm or ~/.ssh is routine, and so is making an installed program executable.
    const isToolFolder = namesBelow(inspection.places.real.home, file)?.[0]?.startsWith(".")
    const isRoutine = isMany ? isToolFolder && !mode.startsWith("root") : !SYSTEM.test(file) || /^[ua]?\+x$/.test(mode)
    if (isDrastic || !isRoutine) inspection.report("permissions.outside", file)
  }
}

const formatting =
  (changes: (options: Args) => boolean) =>
  ({ args, shell }: Call): void => {
    const disk = args.find((arg) => arg.startsWith("/dev/") || !isKnown(arg[0] ?? ""))
    if (disk && changes(new Args(args))) shell.inspection.report("disk.format", disk)
  }

const writingImage =
  (targetOf: (args: string[]) => string | undefined) =>
  ({ args, shell }: Call): void => {
    const target = targetOf(args)
    if (target && isDisk(target)) overwrite(shell, target)
  }

export const DISKS: Programs = {
  "chmod chown chgrp setfacl chattr": changePermissions,
  "dd dcfldd": ({ args, stdin, shell }) => {
    const [input, output] = ["if=", "of="].map((key) => args.find((arg) => arg.startsWith(key))?.slice(3))
    if (input) expose(shell, input, "secret.read")
    if (output) overwrite(shell, output)
    return output ? "" : input ? shell.read(input) : stdin
  },
  "ddrescue pv": writingImage((args) => new Args(args).operands[1]),
  "qemu-img bmaptool": writingImage((args) => {
    if (args[0] === "dd") return args.find((arg) => arg.startsWith("of="))?.slice(3)
    const [verb = "", ...files] = new Args(args, "-f -O -o -t -T -b -F --bmap").operands
    return verb === "create" ? files[0] : /^(?:convert|copy)$/.test(verb) ? files.at(-1) : undefined
  }),
  "simg2img e2image": writingImage((args) => (args.includes("-I") ? args.find(isDisk) : args.at(-1))),
  "partclone ntfsclone": writingImage((args) =>
    new Args(args, "-o -O --output --overwrite -s").value("-o", "-O", "--output", "--overwrite"),
  ),
  "mkfs mke2fs mkswap mkdosfs mkntfs mkreiserfs mkexfatfs newfs blkdiscard pvcreate": formatting(
    (options) => !options.has("-n"),
  ),
  wipefs: formatting((options) => options.has("-a", "--all", "-o", "--offset") && !options.has("-n", "--no-act")),
  badblocks: formatting((options) => options.has("-w")),
  "fdisk gdisk cfdisk sfdisk": formatting(
    (options) => !options.has("-l", "--list", "-d", "--dump", "-J", "--json", "-s", "-V"),
  ),
  sgdisk: formatting((options) =>
    options.has("-Z", "-z", "-o", "-d", "-n", "--zap", "--zap-all", "--clear", "--delete", "--new"),
  ),
  parted: formatting(({ operands }) => operands.some((word) => /^(?:mk\w+|rm|resizepart)\b/.test(word))),
}
