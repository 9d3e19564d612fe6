// `command.transform`. OpenCode 1 knows only templates, so each command gets an empty one, and runs in the hook before it.
import { causeOf } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { promptToV2 } from "../../translate/prompt.ts"
import type { Bridge } from "./bridge.ts"
import type { Outgoing } from "./sessions.ts"

const TEMPLATE = "$ARGUMENTS"

export function commandsToV1({ runtime }: Bridge): NonNullable<V1.Config["command"]> {
  const commands = runtime.catalogs.get("command").values()
  return Object.fromEntries(
    Array.from(commands, ({ name, description }) => [name, { template: TEMPLATE, description, subtask: false }]),
  )
}

export function bridgeCommands(bridge: Bridge): void {
  const { runtime, sessions } = bridge
  const needed = (): boolean => runtime.catalogs.users("command").length > 0

  bridge.on("command.execute.before", needed, async ({ command: name, sessionID, arguments: text }, output) => {
    const command = runtime.catalogs.get("command").get(name)
    // The user's own command of that name wins.
    if (!command || bridge.config.command?.[name]?.template !== TEMPLATE) return
    const { files } = promptToV2(output.parts.filter(({ type }) => type === "file") as V1.Part[])
    const sent = new Promise<Outgoing>((resolve) => sessions.commandSinks.set(sessionID, resolve))
    const run = async (): Promise<void> =>
      command.execute({ sessionID, prompt: { text, ...(files.length > 0 && { files }) }, delivery: "steer" })
    const running = run()

    // The first message becomes the command's own. The command may go on, and wait for its answer.
    const message = await Promise.race([sent, running]).finally(() => sessions.commandSinks.delete(sessionID))
    // OpenCode 1 prompts the model after every command, unless the hook throws.
    if (!message) throw new Error(`/${name} is done. It has nothing to send to the model.`)
    running.catch((error) => bridge.report(runtime.catalogs.users("command"), `/${name} failed: ${causeOf(error)}`))
    output.parts.splice(0, output.parts.length, ...(message.parts as never[]))
  })
}
