import { existsSync } from "node:fs"
import path from "node:path"
import { remove } from "../files/damage.ts"
import { expose } from "../files/secrets.ts"
import { physicalPath, zoneOf } from "../files/zones.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { asLines, isKnown, UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const GLOBAL_OPTIONS = "-C -c --git-dir --work-tree --namespace --exec-path"
const SHARED_BRANCH =
  /^(?:main|master|trunk|dev|develop(?:ment)?|prod(?:uction)?|staging|stable|next|release(?:[/-].*)?)$/
const TOPIC_BRANCH = /^(?:feat|feature|fix|bugfix|chore|docs|refactor|test|te?mp|wip|ci|dependabot|renovate)[/-]/
const EXCLUDING_PATH = /^:[!^(]/
/** What git prints about changed files: it names only files in the project. */
const CHANGES = `./${UNKNOWN}\n`

/** The options that decide a verdict, each before any longer one that starts with it. */
const LONG_OPTIONS =
  "--hard --force --force-with-lease --delete --discard-changes --mirror --prune --staged --worktree --cached".split(
    " ",
  )

/** Git accepts the start of a long option for the whole. */
const spelledOut = (arg: string): string =>
  arg.replace(/^--[a-z-]+/, (start) => LONG_OPTIONS.find((option) => option.startsWith(start)) ?? start)

/** The subcommand and its arguments. */
export const withoutGitOptions = (args: string[]): string[] =>
  new Args(args, GLOBAL_OPTIONS, true).operands.map(spelledOut)

function push(args: string[], shell: Shell): void {
  const options = new Args(args, "-o --push-option --repo")
  if (options.has("-n")) return
  const refspecs = options.operands.slice(1)
  const branchOf = (refspec: string): string => refspec.replace(/^.*:|^\+/, "").replace(/^refs\/heads\//, "")
  const reachesShared = options.has("--all") || refspecs.some((refspec) => SHARED_BRANCH.test(branchOf(refspec)))
  const isForced = options.has("-f", "--force", "--mirror") || refspecs.some((refspec) => refspec.startsWith("+"))
  if (isForced || (options.has("--force-with-lease") && reachesShared))
    shell.inspection.report("git.force-push", `git push ${args.join(" ")}`)
  const deleted = options.has("-d", "--delete") ? refspecs : refspecs.filter((refspec) => refspec.startsWith(":"))
  const lost = options.has("--prune") ? "--prune" : deleted.map(branchOf).find((branch) => !TOPIC_BRANCH.test(branch))
  if (lost) shell.inspection.report("git.delete-remote", lost)
}

function checkout(args: string[], shell: Shell): void {
  const options = new Args(args, "-b -B --orphan --conflict")
  if (options.has("--ours", "--theirs", "-b", "-B", "--orphan", "--conflict", "-m") && !options.has("-f", "--force"))
    return
  // One operand is a branch, unless it is a file that is there, or one that was there.
  const isThere = (file: string): boolean => existsSync(shell.resolve(file))
  const isBranch = (word: string): boolean => isThere(`${shell.inspection.places.real.project}/.git/refs/heads/${word}`)
  const namesFiles = (word: string): boolean =>
    /^\.|^:\/|\*|\/$/.test(word) ||
    (isKnown(word) && isThere(/\.[a-z]{2,4}$/.test(word) ? path.dirname(word) : word) && !isBranch(word))
  const hasPaths = args.slice(0, -1).includes("--") || options.operands.length > 1 || options.operands.some(namesFiles)
  if (hasPaths || options.has("-f", "--force")) shell.inspection.report("git.discard", `git checkout ${args.join(" ")}`)
}

function show(args: string[], shell: Shell): void {
  const options = new Args(args, "-S -G --grep -e -L")
  if (options.has("--stat", "--name-only", "--name-status", "--quiet", "--numstat")) return
  for (const operand of options.operands)
    if (!EXCLUDING_PATH.test(operand)) expose(shell, operand.replace(/^[^:]*:/, ""), "secret.read")
}

const SUBCOMMANDS: Record<string, (args: string[], shell: Shell, stdin: string) => string | void> = {
  push,
  checkout,
  show,
  diff: show,
  blame: show,
  "cat-file": show,
  "hash-object": (args, shell) => (args.includes("-w") ? show(args, shell) : undefined),
  log: (args, shell) => (new Args(args).has("-p", "--patch") ? show(args, shell) : undefined),
  grep: (args, shell) => void shell.call(["grep", ...args.filter((arg) => !EXCLUDING_PATH.test(arg))]),
  add: (args, shell) => {
    const options = new Args(args)
    if (!options.has("-n"))
      for (const file of options.operands) if (!/^[:*]/.test(file)) expose(shell, file, "secret.copy")
  },
  rm: (args, shell) => {
    const options = new Args(args)
    if (options.has("--cached", "-n") || !options.has("-f", "--force")) return
    for (const file of options.operands)
      if (zoneOf(shell, physicalPath(shell, file, false)) === "root") remove(shell, file, true)
  },
  apply: (args, shell, stdin) => {
    const undoesChanges = stdin === CHANGES && new Args(args).has("-R", "--reverse") && !args.includes("--cached")
    if (undoesChanges) shell.inspection.report("git.discard", "git apply -R")
  },
  clone: (args, shell) => {
    const [url = "", folder = url.replace(/^.*[/:]|\.git$/g, "")] = new Args(args, "-b --branch --depth -o").operands
    shell.inspection.made.add(shell.resolve(folder))
  },
  submodule: (args, shell) =>
    args[0] === "foreach" ? shell.fork().run(new Args(args.slice(1), "", true).operands.join(" ")) : undefined,
  rebase: (args, shell) =>
    new Args(args, "-x --exec").values("-x", "--exec").forEach((script) => shell.fork().run(script)),
  "rev-parse": (args, shell) => {
    const { project } = shell.inspection.places.real
    if (args.includes("--show-toplevel")) return project
    return args.some((arg) => /^--(?:absolute-)?git(?:-common)?-dir$/.test(arg)) ? `${project}/.git` : undefined
  },
  "ls-files": (args) => {
    const options = new Args(args)
    const ignored = options.has("-i", "--ignored") && [UNKNOWN, ".env*"]
    const some = ignored || [options.has("-d", "--deleted") ? UNKNOWN : "*"]
    return asLines((options.operands.length > 0 ? options.operands : some).map((name) => `./**/${name}`))
  },
}

function git({ args, stdin, shell }: Call): string | undefined {
  const options = new Args(args, GLOBAL_OPTIONS, true)
  const [subcommand = "", ...rest] = withoutGitOptions(args)
  const inner = shell.fork({ cwd: shell.resolve(options.value("-C") ?? ".") })
  const alias = options
    .values("-c")
    .find((setting) => setting.startsWith(`alias.${subcommand}=`))
    ?.replace(/^.*?=/, "")
  if (alias) return inner.run(alias.startsWith("!") ? alias.slice(1) : `git ${alias}`)
  if (subcommand === "gc" && options.values("-c").some((setting) => /^gc\.\w*expire\w*=(?:now|all|0)$/i.test(setting)))
    shell.inspection.report("git.history", `git ${args.join(" ")}`)
  const output = Object.hasOwn(SUBCOMMANDS, subcommand) ? SUBCOMMANDS[subcommand]?.(rest, inner, stdin) : undefined
  return output ?? (subcommand === "diff" || subcommand === "status" ? CHANGES : undefined)
}

/** What git does that a command pattern cannot say. The rest is in rules/git.ts. */
export const GIT: Programs = { git }
