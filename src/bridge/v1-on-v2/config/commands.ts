import { isDeepStrictEqual } from "node:util"
import type { Config } from "@opencode-ai/sdk/v2"
import { promptToV1 } from "../../../translate/prompt.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { follow } from "../provider/follow.ts"
import { newMessageID } from "../../../translate/ids.ts"
import { changedKeys, type ConfigChange } from "./change.ts"
import type { CommandConfig } from "./command-run.ts"
import { transformLast } from "../transform.ts"

/** The commands that plugins added or changed. */
const pluginCommands = new WeakMap<Bridge, ReadonlyMap<string, CommandConfig>>()

/** The user's commands are read afresh, because OpenCode 2 lets them be edited while it runs. */
export async function currentCommands(bridge: Bridge): Promise<Map<string, CommandConfig>> {
  const { command: own = {} } = (await bridge.readConfig()) as Config
  return new Map([...Object.entries(own), ...(pluginCommands.get(bridge) ?? [])])
}

/**
 * Adds the plugins' commands. OpenCode 2 has no hook for a command, so while a plugin listens for them the user's own
 * are replaced too, by commands that do the same and tell it.
 */
export async function applyCommands(bridge: Bridge, change: ConfigChange | undefined): Promise<void> {
  const added = new Map<string, CommandConfig>()
  for (const name of changedKeys(change?.before.command, change?.after.command)) {
    const command = change?.after.command?.[name]
    if (command) added.set(name, command)
    else change?.refuse(["command", name], "on OpenCode 2 a plugin cannot remove your command")
  }
  pluginCommands.set(bridge, added)
  bridge.onStop(() => pluginCommands.get(bridge) === added && pluginCommands.delete(bridge))
  const listened = bridge.runtime.uses("command.execute.before", "event")
  let commands = listened ? await currentCommands(bridge) : added

  await transformLast(bridge, bridge.ctx.command, (editor) => {
    for (const [name, { description }] of commands) {
      editor.add({
        ...defined({ name, description }),
        async execute({ sessionID, prompt, delivery }) {
          const command = added.get(name) ?? (await currentCommands(bridge)).get(name)
          if (!command) throw new Error(`Command not found: ${name}`)
          const messageID = newMessageID()
          const [, ...parts] = promptToV1(prompt, undefined, { id: messageID, sessionID })
          const { runCommand } = await import("./command-run.ts")
          await runCommand(bridge, command, {
            sessionID,
            command: name,
            arguments: prompt.text,
            messageID,
            parts: parts as never,
            delivery: { delivery, skills: prompt.skills },
          })
        },
      })
    }
  })
  if (!listened) return
  follow(bridge, ["command.updated"], async () => {
    const latest = await currentCommands(bridge).catch(() => commands)
    if (isDeepStrictEqual(latest, commands)) return
    commands = latest
    await bridge.ctx.command.reload()
  })
}
