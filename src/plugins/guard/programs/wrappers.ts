import { quoted } from "../../../contract/quoted.ts"
import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import { linesOf, UNKNOWN, wordsOf } from "../shell/text.ts"
import { programsFrom, type Call, type Program, type Programs } from "./program.ts"

/** How to find the command that a program runs. */
interface Wrapper {
  /** Options that take a value. */
  valued?: string
  /** It runs a command only after one of these subcommands. */
  after?: RegExp
  /** Operands of its own before the command. */
  skips?: number
  /** Options whose value is a shell script. */
  scripts?: string[]
  /** Options whose value is the folder to run in. */
  folders?: string[]
  /** Options with which it runs nothing. */
  inert?: string[]
  /** The command follows `--`, when there is one. */
  separated?: boolean
  /** The command is handed to a shell. */
  joins?: boolean
  loadsSecrets?: boolean
}

const PACKAGE_OPTIONS = "-p --package -c --call -w --workspace -F --filter -C --dir --cwd --prefix"
const PACKAGE_RUNNER = { valued: PACKAGE_OPTIONS, scripts: ["-c", "--call"], folders: ["-C", "--dir", "--cwd"] }

const TABLE: Record<string, Wrapper> = {
  "sudo doas pkexec": {
    valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    folders: ["-D", "--chdir"],
    inert: ["-l"],
  },
  "su runuser": { valued: "-c --command -s -u -g", scripts: ["-c", "--command"], separated: true },
  "env cross-env": { valued: "-u --unset -C --chdir -S", scripts: ["-S"], folders: ["-C", "--chdir"] },
  "command builtin": { inert: ["-v", "-V"] },
  "exec nohup setsid time chronic unbuffer busybox caffeinate noglob xvfb-run winpty": { valued: "-a -f -o" },
  "nice ionice stdbuf strace ltrace": { valued: "-n -c -i -o -e -p" },
  "timeout gtimeout chroot taskset gosu su-exec": { valued: "-s -k --signal --kill-after", skips: 1 },
  flock: { valued: "-w -E -c", scripts: ["-c"], skips: 1 },
  "script nix-shell": { valued: "-c --command --run", scripts: ["-c", "--command", "--run"], skips: 1 },
  watch: { valued: "-n --interval", joins: true },
  tmux: {
    valued: "-s -n -t -c -L -x -y",
    after: /^(?:new|new-session|new-window|split-window|send-keys|send)$/,
    joins: true,
  },
  "screen systemd-run": { valued: "-S -u --unit -p" },
  sshpass: { valued: "-p -f" },
  "npx bunx pnpx": PACKAGE_RUNNER,
  "npm pnpm yarn bun": { ...PACKAGE_RUNNER, after: /^(?:exec|x|dlx)$/ },
  uvx: { valued: "--from --with --python" },
  "bundle poetry pipenv pdm hatch uv pipx conda rye composer": {
    valued: "--with --python -p -n --env-file --group --extra --project",
    after: /^(?:run|exec)$/,
  },
  "dotenv dotenv-cli env-cmd": { valued: "-e -f -c -v", separated: true, loadsSecrets: true },
  "dotenvx doppler op infisical railway": { after: /^run$/, separated: true, loadsSecrets: true },
  "aws-vault direnv mise": { after: /^(?:exec|x)$/, skips: 1, separated: true },
  heroku: { valued: "-a --app", after: /^run$/, joins: true },
  "sail symfony": { after: /^(?:php|exec)$/ },
}

function commandOf(wrapper: Wrapper, args: string[]): string[] {
  const operandsOf = (words: string[]): string[] => new Args(words, wrapper.valued, true).operands
  let words = operandsOf(args)
  if (wrapper.after && !wrapper.after.test(words[0] ?? "")) return []
  if (wrapper.separated && args.includes("--")) return args.slice(args.indexOf("--") + 1)
  if (wrapper.after) words = operandsOf(words.slice(1))
  return wrapper.skips ? operandsOf(words.slice(wrapper.skips)) : words
}

const wrapping =
  (wrapper: Wrapper): Program =>
  ({ name, args, stdin, shell }) => {
    const words = commandOf(wrapper, args)
    const isSu = name === "su" || name === "runuser"
    const options = new Args(isSu ? args : args.slice(0, args.length - words.length), wrapper.valued)
    if (options.has(...(wrapper.inert ?? []))) return undefined
    const folder = options.value(...(wrapper.folders ?? []))
    const inner = name === "command" || name === "builtin" ? shell : shell.fork({ cwd: shell.resolve(folder ?? ".") })
    if (wrapper.loadsSecrets) inner.sourced = "secrets"
    const script = options.value(...(wrapper.scripts ?? []))
    if (script !== undefined && !wrapper.after) return inner.run(script, stdin)
    for (let pair; (pair = /^(\w+)=(.*)/s.exec(words[0] ?? "")); words.shift())
      inner.assign(pair[1] ?? "", [pair[2] ?? ""])
    // `env $(cat file) command` starts with variables that only a real run would know.
    while (name === "env" && words[0] === UNKNOWN) words.shift()
    if (words.length === 0) return name === "sudo" && options.has("-s", "-i") ? inner.run(stdin) : undefined
    if (name === "su" && !args.includes("--")) return inner.run(stdin)
    return wrapper.joins
      ? inner.runIfScript(words.filter((word) => word !== "Enter" && word !== "C-m").join(" "))
      : inner.call(words, stdin)
  }

function xargs({ args, stdin, shell }: Call): string {
  const options = new Args(args, "-I -J -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file", true)
  const words = options.operands.length > 0 ? options.operands : ["echo"]
  const file = options.value("-a", "--arg-file")
  if (file !== undefined) expose(shell, file, "secret.read")
  const input = (file === undefined ? stdin : shell.read(file)) || UNKNOWN
  const placeholder = options.value("-I", "-J", "--replace") ?? (options.has("-i", "--replace") ? "{}" : undefined)
  const items = placeholder || options.has("-0", "--null", "-d", "--delimiter") ? linesOf(input) : wordsOf(input)
  if (!placeholder) return shell.fork().call([...words, ...items])
  return items.map((item) => shell.fork().call(words.map((word) => word.split(placeholder).join(item)))).join("")
}

function parallel({ args, stdin, shell }: Call): string {
  const words = new Args(args, "-j --jobs -n -N -S", true).operands
  const split = words.includes(":::") ? words.indexOf(":::") : words.length
  const template = words.slice(0, split).join(" ")
  const items = split < words.length ? words.slice(split + 1) : linesOf(stdin)
  const scriptFor = (item: string): string =>
    template.includes("{}") ? template.split("{}").join(quoted(item)) : template ? `${template} ${quoted(item)}` : item
  return items.map((item) => shell.fork().run(scriptFor(item))).join("")
}

/** Programs that run another command. */
export const WRAPPERS: Programs = {
  ...programsFrom(TABLE, wrapping),
  "xargs gxargs": xargs,
  parallel,
  "at batch": ({ stdin, shell }) => shell.fork().run(stdin),
  // These run an installed program by its bare name, unless they have a subcommand of that name.
  "pnpm yarn bun sail": ({ args, stdin, shell }) => {
    const words = new Args(args, PACKAGE_OPTIONS, true).operands
    if (words[0] === "workspace") words.splice(0, 2)
    else if (words[0] === "run") words.shift()
    return /^(?:rm|unlink|env|exec|test|set)$/.test(words[0] ?? "rm") ? undefined : shell.fork().call(words, stdin)
  },
  // A script that is given arguments is often named after the program that it runs.
  npm: ({ args: [verb, script = "", ...rest], stdin, shell }) =>
    verb === "run" && rest[0] === "--" ? shell.fork().call([script, ...rest.slice(1)], stdin) : undefined,
  "microk8s k3s k0s minikube": ({ args, stdin, shell }) => {
    const words = args[1] === "--" ? args.toSpliced(1, 1) : args
    return /^(?:kubectl|helm)$/.test(words[0] ?? "") ? shell.call(words, stdin) : undefined
  },
  concurrently: ({ args, shell }) =>
    new Args(args, "-n -c -p").operands.map((script) => shell.fork().run(script)).join(""),
}
