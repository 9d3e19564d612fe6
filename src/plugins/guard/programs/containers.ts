import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { UNKNOWN } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const GLOBAL_OPTIONS = "-H --host -c --context -f --file -p --project-name --profile --env-file --project-directory"
const RUN_OPTIONS =
  "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label -m --memory --cpus --add-host --restart -h --hostname --gpus --index --pull --cap-add --device --link"
const SSH_OPTIONS = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"

const inContainer = (shell: Shell, folder?: string): Shell =>
  shell.fork({ machine: "container", cwd: folder ?? `/${UNKNOWN}` })

function mountsOf(shell: Shell, volumes: string[]): Shell["mounts"] {
  return volumes.flatMap((volume) => {
    const field = (name: RegExp): string | undefined => name.exec(volume)?.[1]
    const [source = "", inside] = volume.includes("type=bind")
      ? [field(/\b(?:src|source)=([^,]*)/), field(/\b(?:dst|destination|target)=([^,]*)/)]
      : volume.split(":")
    return inside && /^[./]/.test(source) ? [[inside, shell.resolve(source)]] : []
  })
}

function docker({ args, stdin, shell }: Call): string | undefined {
  let words = new Args(args, GLOBAL_OPTIONS, true).operands
  if (words[0] === "compose" || words[0] === "container")
    words = new Args(words.slice(1), GLOBAL_OPTIONS, true).operands
  // A list of all containers is told as `*`.
  if (words[0] === "ps" && !args.includes("compose") && !new Args(words).has("-f", "--filter", "-l", "-n")) return "*\n"
  if (words[0] !== "exec" && words[0] !== "run") return undefined
  const options = new Args(words.slice(1), RUN_OPTIONS, true)
  const command = [...options.values("--entrypoint"), ...options.operands.slice(1)]
  const container = inContainer(shell, options.value("-w", "--workdir"))
  container.mounts = mountsOf(shell, options.values("-v", "--volume", "--mount"))
  if (options.has("--env-file")) container.sourced = "secrets"
  // Images such as hashicorp/terraform start the program that they are named after.
  const image = /(?:terraform|kubectl|helm|aws)(?=-cli|:|$)/.exec(options.operands[0] ?? "") ?? []
  return container.call([...image, ...command], stdin)
}

function onRemote(shell: Shell, script: string, stdin: string): string {
  const remote = shell.fork({ machine: "remote", cwd: shell.inspection.places.home })
  return script ? remote.run(script, stdin) : remote.run(stdin)
}

/** Programs that run a command somewhere else. */
export const CONTAINERS: Programs = {
  "docker podman nerdctl docker-compose podman-compose": docker,
  "kubectl oc k": ({ args, stdin, shell }) =>
    args.includes("--") ? inContainer(shell).call(args.slice(args.indexOf("--") + 1), stdin) : undefined,
  ssh: ({ args, stdin, shell }) => {
    const afterHost = new Args(args, SSH_OPTIONS, true).operands.slice(1)
    return onRemote(shell, new Args(afterHost, SSH_OPTIONS, true).operands.join(" "), stdin)
  },
  "gcloud fly flyctl vagrant": ({ args, shell }) => {
    const script = args.includes("ssh") ? new Args(args, "--command -C -c").value("--command", "-C", "-c") : undefined
    return script ? onRemote(shell, script, "") : undefined
  },
}
