import { type Command, Option } from "commander"
import type { Generation } from "../../contract/plugins.ts"
import { printable } from "../../contract/printable.ts"
import { shortPath } from "../../load/places.ts"
import { withoutCredentials } from "../../load/sources.ts"
import { inspect, type PluginReport } from "../../manage/inspect.ts"
import { disabledPlugins } from "../../manage/parked.ts"
import { inScope, scopeOf } from "../../manage/scope.ts"
import { installedHosts, type ScopeFlags, showTable, withScope, workplace } from "../managing.ts"
import { paint } from "../paint.ts"

interface Flags extends ScopeFlags {
  as?: Generation
  json?: boolean
}

interface Row extends Pick<PluginReport, "version" | "api" | "state" | "detail"> {
  host: Generation
  id: string
  source: string
  scope: string
}

export function define(command: Command): void {
  withScope(command)
    .addOption(new Option("--as <host>", "for this OpenCode instead of each installed one").choices(["v1", "v2"]))
    .option("--json", "print one JSON object")
    .action(async (flags: Flags) => {
      const place = await workplace(flags)
      const disabled = disabledPlugins(place)
      const toRow = (host: Generation, { name, id, version, api, state, detail, source }: PluginReport): Row => ({
        host,
        id: id ?? name,
        version,
        source: withoutCredentials(
          source.kind === "package" ? source.target : shortPath(source.target, place.directory),
        ),
        scope: scopeOf(source.origin, place),
        api,
        state,
        detail,
      })
      const hosts = flags.as ? [flags.as] : await installedHosts()
      const found = await Promise.all(hosts.map((host) => inspect(host, place)))
      const tables = hosts.map((host, index) =>
        [...(found[index]?.plugins ?? []), ...disabled]
          .filter(({ source }) => inScope(source.origin, place))
          .map((plugin) => toRow(host, plugin)),
      )
      const problems = [
        ...new Map(
          found.flatMap((item) => item.problems).map((problem) => [problem.subject + problem.cause, problem]),
        ).values(),
      ]
      if (flags.json) return console.log(JSON.stringify({ version: 1, plugins: tables.flat(), problems }, null, 2))
      for (const [index, rows] of tables.entries()) show(`${index ? "\n" : ""}OpenCode ${hosts[index]?.[1]}`, rows)
      for (const { subject, cause } of problems) console.error(printable(`${subject}: ${cause}`))
    })
}

function show(title: string, rows: Row[]): void {
  console.log(paint("bold", title))
  if (rows.length === 0) return console.log("No plugins.")
  showTable(
    ["ID", "VERSION", "SOURCE", "SCOPE", "API", "STATE"],
    rows.map(({ id, version, source, scope, api, state, detail }) => [id, version, source, scope, api, state, detail]),
  )
}
