import type { Command } from "commander"
import { printable } from "../../contract/printable.ts"
import { addPlugin } from "../../manage/add.ts"
import { Changes } from "../../manage/changes.ts"
import { inspect } from "../../manage/inspect.ts"
import { identity } from "../../load/sources.ts"
import { installedHosts, type ScopeFlags, showChanges, withScope, workplace } from "../managing.ts"

export function define(command: Command): void {
  withScope(command)
    .argument("<plugin...>", "an npm name with or without a version, a git URL, a tarball or a path")
    .action(async (words: string[], flags: ScopeFlags) => {
      const [place, hosts] = await Promise.all([workplace(flags), installedHosts()])
      const added: string[] = []
      for (const word of words) {
        const changes = new Changes()
        added.push(identity(await addPlugin(changes, word, hosts, place)))
        changes.write()
        showChanges(changes)
      }
      for (const host of hosts)
        for (const { name, state, detail } of (await inspect(host, { ...place, only: added })).plugins)
          console.log(printable(`${name} on OpenCode ${host[1]}: ${state}${detail ? `, ${detail}` : ""}`))
    })
}
