import { type Use, usesBelow } from "../syntax/uses.ts"
import type { Survey } from "./survey.ts"

const GROUPS: Record<string, string> = {
  app: "log agents",
  auth: "remove start callback authenticate set",
  command: "list",
  config: "get update providers",
  event: "subscribe",
  file: "list read status",
  find: "text files symbols",
  formatter: "status",
  global: "event",
  instance: "dispose",
  lsp: "status",
  mcp: "status add connect disconnect auth.remove auth.start auth.callback auth.authenticate auth.set",
  path: "get",
  project: "list current",
  provider: "list auth oauth.authorize oauth.callback",
  pty: "list create remove get update connect",
  session:
    "list create status delete get update children todo init fork abort unshare share diff summarize messages " +
    "prompt message promptAsync command shell revert unrevert",
  tool: "ids list",
  tui:
    "appendPrompt openHelp openSessions openThemes openModels submitPrompt clearPrompt executeCommand showToast " +
    "publish control.next control.response",
  vcs: "get",
}

/** The methods of the `client` that OpenCode 1 gives to plugins. */
export const CLIENT_METHODS: ReadonlySet<string> = new Set([
  "postSessionIdPermissionsPermissionId",
  ...Object.entries(GROUPS).flatMap(([group, methods]) => methods.split(" ").map((method) => `${group}.${method}`)),
])

/** The uses of the client, as `client`, by plugin and by tool. A tool's context has none, but code that thinks so is checked too. */
export function clientUses({ plugins, tools }: Survey): Use[][] {
  const byPlugin = plugins.map(({ api, uses }) => (api === "v1" ? usesBelow(uses, "ctx.client", "client") : []))
  return byPlugin.concat(tools.map(({ uses }) => usesBelow(uses, "context.client", "client")))
}
