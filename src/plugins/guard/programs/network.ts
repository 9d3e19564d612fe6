import path from "node:path"
import { expose } from "../files/secrets.ts"
import { Args } from "../shell/args.ts"
import type { Shell } from "../shell/shell.ts"
import { DOWNLOADED } from "../shell/text.ts"
import type { Call, Programs } from "./program.ts"

const BODY_OPTIONS = ["-d", "--data", "--data-binary", "--data-urlencode", "--json", "-F", "--form"]
const CURL_OPTIONS = `${BODY_OPTIONS.join(" ")} -o --output -T --upload-file -H --header -X --request -u --user -A -w -m -b -c -e -x -E --cert --key --cacert --retry --max-time --proto -K --config`

function download(shell: Shell, destination: string | undefined): string {
  if (destination === undefined || /^(?:-|\/dev\/stdout)$/.test(destination)) return `${DOWNLOADED}\n`
  shell.write(destination, `${DOWNLOADED}\n`)
  return ""
}

const fileNameIn = ({ operands }: Args): string => path.basename((operands.at(-1) ?? "").replace(/[?#].*/s, ""))

function curl({ args, shell }: Call): string {
  const options = new Args(args, CURL_OPTIONS)
  const uploads = options
    .values(...BODY_OPTIONS)
    .flatMap((body) => /^(?:[\w.[\]-]+=?)?[@<]([^;]+)/.exec(body)?.[1] ?? [])
  for (const file of [...uploads, ...options.values("-T", "--upload-file")])
    expose(shell, file.replace(/^~(?=\/)/, shell.homeOf("")), "secret.copy")
  // It quotes the lines that it cannot use as options, and sends those of a header file.
  const headerFiles = options.values("-H", "--header").flatMap((header) => /^@(.+)/.exec(header)?.[1] ?? [])
  for (const file of [...options.values("-K", "--config"), ...headerFiles]) expose(shell, file, "secret.read")
  for (const url of options.operands) {
    if (url.startsWith("file://")) expose(shell, url.slice("file://".length), "secret.read")
    const isSearchIndex = /(?::9200|\/\/(?:es|elastic\w*|opensearch)[.-][^/]*)\/[^/]+\/?$|\/_all$/.test(url)
    if (isSearchIndex && options.value("-X", "--request") === "DELETE") shell.inspection.report("database.drop", url)
  }
  return download(shell, options.has("-O", "--remote-name") ? fileNameIn(options) : options.value("-o", "--output"))
}

function wget({ args, shell }: Call): string {
  const options = new Args(args, "-O --output-document -o -P --header --post-file --body-file -i --input-file")
  for (const file of options.values("--post-file", "--body-file", "-i", "--input-file"))
    expose(shell, file, "secret.copy")
  return download(
    shell,
    options.value("-O", "--output-document") ?? `${options.value("-P") ?? "."}/${fileNameIn(options)}`,
  )
}

/** A file server hands out its folder. A project is often served with its .env, so only a secret folder counts. */
function serve({ args, shell }: Call): void {
  const options = new Args(args, "-d --directory -p --port -b --bind -l -a")
  const folder = options.value("-d", "--directory") ?? options.operands.find((operand) => !/^\d+$/.test(operand))
  expose(shell, folder ?? ".", "secret.copy")
}

export const NETWORK: Programs = {
  "http.server simplehttpserver http-server serve live-server miniserve darkhttpd": serve,
  curl,
  wget,
  "http https xh fetch aria2c nc ncat lynx iwr irm invoke-webrequest invoke-restmethod": ({ args, shell }) => {
    for (const arg of args) if (/^\w*=?@/.test(arg)) expose(shell, arg.slice(arg.indexOf("@") + 1), "secret.copy")
    return download(shell, undefined)
  },
  gh: ({ args, shell }) => (args[0] === "api" ? download(shell, undefined) : undefined),
}
