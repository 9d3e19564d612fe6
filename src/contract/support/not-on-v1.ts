// The rows of the support table that the bridge acts on. Apart from the rest, so that a bundled plugin holds no more.

const NO_SOCKET = "OpenCode 1 has no hook on its WebSocket."
const NO_SDK = "`ctx.aisdk.hook` throws."

/** OpenCode 2's hooks that never fire on OpenCode 1, and why. */
export const HOOKS_NOT_ON_V1: Record<string, string> = {
  "session.retry": "OpenCode 1 decides on retries alone.",
  "session.experimental.ws.handshake": NO_SOCKET,
  "session.experimental.ws.send": NO_SOCKET,
  "session.experimental.ws.receive": NO_SOCKET,
  "aisdk.sdk": NO_SDK,
  "aisdk.language": NO_SDK,
}

export const EVENTS_NOT_ON_V1: readonly string[] = `session.tool.input.delta session.synthetic session.skill.activated
  session.instructions.updated session.inbox.cancelled session.inbox.delivery.changed session.moved session.forked
  session.viewed session.shell.started session.shell.ended session.revert.staged session.revert.cleared
  session.revert.committed shell.created shell.exited shell.deleted mcp.status.changed config.updated plugin.updated
  location.shutdown`.split(/\s+/)
