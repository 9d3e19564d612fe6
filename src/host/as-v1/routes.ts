import { notFound } from "../../contract/not-found.ts"
import { causeOf, type LogLevel, type Toast } from "../../contract/reporter.ts"
import type * as V1 from "../../contract/v1.ts"
import { listedAgentToV1 } from "../../translate/config.ts"
import { errorToV1 } from "../../translate/history.ts"
import { permissionRequestToV1 } from "../../translate/permission-requests.ts"
import type { ClientCall, Routes } from "../../v1/client.ts"
import type { PermissionReply } from "../driver.ts"
import type { V1Host } from "./host.ts"
import { requestCompaction, runSession } from "./loop.ts"
import { command, prompt, type PromptBody } from "./prompt.ts"
import { describeModel } from "./request.ts"
import { allTools, describedTools } from "./tools.ts"

type Settings = ClientCall<Partial<V1.Session>>

const done: (work: unknown) => true = () => true

function sessionRoutes(host: V1Host): Routes {
  const { sessions, permissions, world } = host
  return {
    "session.list": () => sessions.list(),
    "session.children": ({ path }) => sessions.list().filter(({ parentID }) => parentID === path.id),
    "session.status": () => Object.fromEntries(world.activity.busy.map((id) => [id, { type: "busy" }])),
    "session.get": ({ path }) => sessions.get(path.id).info,
    "session.create": ({ body }: Settings) => sessions.create(body),
    "session.update": ({ path, body }: Settings) => sessions.update(path.id, body),
    "session.delete": ({ path }) => done(sessions.remove(path.id)),
    "session.abort": ({ path }) => done(world.activity.interrupt(path.id)),
    "session.todo": ({ path }) => sessions.get(path.id).todos,
    "session.messages": ({ path, query }) => sessions.get(path.id).messages.slice(-(Number(query.limit) || Infinity)),
    "session.message": ({ path }) =>
      sessions.get(path.id).messages.find(({ info }) => info.id === path.messageID) ??
      notFound("Message", `${path.messageID}`),
    "session.prompt": ({ path, body }: ClientCall<PromptBody>) => prompt(host, path.id, body),
    "session.promptAsync"({ path: { id: sessionID }, body }: ClientCall<PromptBody>) {
      prompt(host, sessionID, body).catch((error: unknown) =>
        host.publish("session.error", { sessionID, error: errorToV1({ type: "unknown", message: causeOf(error) }) }),
      )
    },
    "session.command": ({ path, body }: ClientCall<{ command: string; arguments: string }>) =>
      command(host, path.id, body.command, body.arguments),
    async "session.summarize"({ path, body }: ClientCall<{ auto?: boolean }>) {
      requestCompaction(host, sessions.get(path.id), body.auto ?? false)
      return done(await runSession(host, sessions.get(path.id)))
    },
    postSessionIdPermissionsPermissionId: ({ path, body }: ClientCall<{ response: PermissionReply }>) =>
      done(permissions.reply(`${path.permissionID}`, body.response)),
    "GET /permission": () => permissions.open.map(permissionRequestToV1),
    "POST /permission/{id}/reply": ({ path, body }: ClientCall<{ reply: PermissionReply; message?: string }>) =>
      done(permissions.reply(path.id, body.reply, body.message)),
  }
}

/** What the client can do on the standalone host. */
export function routesOf(host: V1Host, project: V1.Input["project"]): Routes {
  const { world } = host
  const { provider, model } = describeModel(host)
  const defaults = { [provider.id]: model.id }
  return {
    ...sessionRoutes(host),
    "app.log": ({ body }: ClientCall<{ service: string; level: LogLevel; message: string; extra?: object }>) =>
      done(world.reporter.log(body.level, body.message, { service: body.service, ...body.extra })),
    "tui.showToast": ({ body }: ClientCall<Toast>) => done(host.publish("tui.toast.show", { duration: 5000, ...body })),
    "tui.appendPrompt": ({ body }) => done(host.publish("tui.prompt.append", body)),
    "tui.publish": ({ body }: ClientCall<V1.Event>) => done(host.publish(body.type, body.properties)),
    "app.agents": () => Array.from(host.agents.values(), listedAgentToV1),
    "command.list": () => Object.entries(host.config.command ?? {}).map(([name, settings]) => ({ name, ...settings })),
    "config.get": () => host.config,
    "config.providers": () => ({ providers: [provider], default: defaults }),
    "provider.list": () => ({ all: [provider], default: defaults, connected: [provider.id] }),
    "tool.ids": async () => (await allTools(host)).map(({ name }) => name),
    "tool.list": async () =>
      (await describedTools(host)).map(({ name, description, parameters }) => ({ id: name, description, parameters })),
    "project.current": () => project,
    "path.get": () => ({
      home: world.env.HOME,
      state: world.dataFolder,
      directory: world.directory,
      worktree: world.worktree,
    }),
    "mcp.status": () => Object.fromEntries(host.mcpTools.map(({ server }) => [server, { status: "connected" }])),
    "lsp.status": () => [],
    "GET /skill": () => [],
  }
}
