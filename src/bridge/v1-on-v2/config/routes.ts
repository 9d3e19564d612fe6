import { listedAgentToV1, type V1Mcp } from "../../../translate/config.ts"
import { defined } from "../../../translate/records.ts"
import type { ClientCall, Routes } from "../../../v1/client.ts"
import type { Bridge } from "../bridge.ts"
import { runCommand, type CommandConfig, type Invocation } from "./command-run.ts"
import { currentCommands } from "./commands.ts"
import { serverOf, serversReady } from "./mcp.ts"
import { placeholdersIn } from "./template.ts"
import { transform } from "../transform.ts"

/** The routes for config, agents, skills, commands and MCP servers. */
export function configRoutes(bridge: Bridge): Routes {
  const { ctx } = bridge
  const config = async (): Promise<NonNullable<Bridge["config"]>> => bridge.config ?? bridge.readConfig()
  const mcpStatus = async (): Promise<object> =>
    Object.fromEntries((await ctx.mcp.list()).data.map(({ name, status }) => [name, status]))

  /** On OpenCode 1 a skill is a command too. */
  async function skillCommands(): Promise<Map<string, CommandConfig>> {
    const { data } = await ctx.skill.list()
    return new Map(data.map(({ id, description, content }) => [id, defined({ description, template: content })]))
  }

  async function switchServer(name: string, enabled: boolean): Promise<true> {
    if (!(name in (await mcpStatus())))
      throw Object.assign(new Error(`there is no MCP server "${name}"`), { name: "NotFoundError" })
    await transform(bridge, ctx.mcp, (editor) => editor.update(name, (server) => void (server.disabled = !enabled)))
    await serversReady(bridge, [name])
    return true
  }

  return {
    "config.get": config,
    "app.agents": async () => (await ctx.agent.list()).data.map(listedAgentToV1),
    "GET /skill": async () =>
      (await ctx.skill.list()).data.map(({ id, description, path, content }) => ({
        name: id,
        description,
        location: path,
        content,
      })),
    async "command.list"() {
      const [configured, skills, { data }] = await Promise.all([
        currentCommands(bridge),
        skillCommands(),
        ctx.command.list(),
      ])
      const commands = new Map<string, CommandConfig & { source: string }>()
      for (const [name, skill] of skills) commands.set(name, { ...skill, source: "skill" })
      for (const { name, description } of data)
        commands.set(name, { description, template: "", ...configured.get(name), source: "command" })
      return Array.from(commands, ([name, command]) => ({ name, ...command, hints: placeholdersIn(command.template) }))
    },
    async "session.command"({ path: { id: sessionID }, body }: ClientCall<Invocation>) {
      const call = { ...body, sessionID, arguments: body.arguments ?? "" }
      const command = (await currentCommands(bridge)).get(call.command) ?? (await skillCommands()).get(call.command)
      if (command) return (await runCommand(bridge, command, call)).answer
      await ctx.session.command({ sessionID, name: call.command, text: call.arguments })
      await ctx.session.wait({ sessionID })
      return (await bridge.sessions.history(sessionID)).at(-1)
    },
    "mcp.status": mcpStatus,
    async "mcp.add"({ body }: ClientCall<{ name: string; config: V1Mcp }>) {
      await transform(bridge, ctx.mcp, (editor) => editor.set(body.name, serverOf(body.config)))
      await serversReady(bridge, [body.name])
      return mcpStatus()
    },
    "mcp.connect": ({ path }) => switchServer(path.name ?? "", true),
    "mcp.disconnect": ({ path }) => switchServer(path.name ?? "", false),
  }
}
