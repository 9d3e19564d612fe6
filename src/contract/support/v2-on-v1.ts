import { full, none, partial, type Support, type SupportTable } from "../support.ts"
import { EVENTS_NOT_ON_V1, HOOKS_NOT_ON_V1 } from "./not-on-v1.ts"

/** Gives each of the names, which spaces separate, the same row. */
const each = (names: string, support: Support): Record<string, Support> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, support]))

const AT_START = "Read once, at start."
const WRITTEN_FILES = "Files that the plugin writes are read at the next start, whatever it reloads."

/** OpenCode 2's plugin API inside OpenCode 1. */
export const V2_ON_V1: SupportTable = {
  Hooks: {
    "tool.execute.before": partial(
      "Changing `tool` to a plugin's tool gives the model that tool's answer, but the call counts as failed. Changing it to any other stops the call. A model's slips in `input` are mended only for plugins' tools.",
    ),
    "tool.execute.after": partial(
      "`content` and `metadata` are those of OpenCode 1's tool, and a built-in tool's `output` lacks what OpenCode 1 does not report, such as a match's offset. An edited error of a command's subtask does not reach the model.",
    ),
    "shell.create.before": partial("For a command that the user types, only `env` and a throw take effect."),
    "permission.evaluate": partial(
      "`ask`, where the rules allow, asks only for `shell`, and stops any other call. `allow`, where the rules ask, answers the prompt as it appears. Edits carry no `metadata`. A shell command that cannot be taken apart, which OpenCode 2 refuses, has its whole text and each possible command as resources.",
    ),
    "session.prompt": partial("It has no `skills` or `metadata`, and `delivery` is always `steer`."),
    "session.context": partial(
      "`system` is one part. A hook that reads its text runs a second time whenever that text is new. `tools` lacks MCP tools, and `options` starts empty. Over a WebSocket or Amazon Bedrock, a tool cannot be renamed.",
    ),
    "session.compaction": partial(
      "`messages` lacks the latest turns, which OpenCode 1 keeps, and `tools` is empty. With a `result`, one tiny request is still sent.",
    ),
    "session.generate": full,
    "session.title": partial("Edits to `messages` have no effect."),
    "session.model.request": partial(
      "`headers` starts without OpenCode's own. `baseURL` can change only where the provider states one.",
    ),
    ...each("session.http.request session.http.response", partial("Not for a provider that uses a WebSocket.")),
    "session.experimental.idle": partial(
      "OpenCode 1 is already idle, so `opencode run` exits before it answers new input. `background` is empty.",
    ),
    ...Object.fromEntries(Object.entries(HOOKS_NOT_ON_V1).map(([name, why]) => [name, none(why)])),
  },
  Events: {
    ...each(
      `session.created session.renamed session.metadata.updated session.deleted session.usage.updated
      session.inbox.enqueued session.inbox.delivered
      session.execution.started session.execution.succeeded session.execution.failed session.execution.interrupted
      session.step.started session.step.ended session.step.failed
      session.text.started session.text.delta session.text.ended
      session.tool.input.started session.tool.input.ended session.tool.called session.tool.success session.tool.failed
      session.compaction.started session.compaction.ended permission.asked permission.replied`,
      full,
    ),
    "session.agent.selected": partial("Sent with the session's next message."),
    "session.retry.scheduled": partial("The error's `type` is always `provider.internal`."),
    "form.created": partial("Only for the `question` tool."),
    ...each(EVENTS_NOT_ON_V1.join(" "), none("OpenCode 1 has no such event.")),
  },
  Methods: {
    "tool.transform": partial(
      "There is no code mode, so every tool is offered directly. Up to 16 tools can be added after the first request. A wrapper of a built-in tool can call the original once, and a built-in tool's `input` cannot change.",
    ),
    "tool.reload": full,
    "tool.list": partial("A built-in tool has no `input` schema, and MCP tools are missing."),
    "agent.transform": partial(
      `${AT_START} \`name\` and \`request.headers\` have no effect, and the built-in agents show no prompt. ${WRITTEN_FILES}`,
    ),
    "command.transform": partial(
      `${AT_START} OpenCode 1 logs an error for a command that sends the model nothing. ${WRITTEN_FILES}`,
    ),
    "skill.transform": partial(`${AT_START} It sees only skills that plugins added.`),
    "mcp.transform": partial(AT_START),
    ...each("provider.transform model.transform", partial(`${AT_START} It sees only connected providers.`)),
    ...each(
      `agent.list agent.get command.list skill.list mcp.list provider.list provider.get model.list model.default
      storage.get storage.set storage.remove storage.scan
      permission.list permission.get permission.reply
      session.get session.update session.remove session.context session.wait session.interrupt session.compact`,
      full,
    ),
    "plugin.list": partial("It lists the bridged plugins."),
    "event.subscribe": partial("Only this project's events arrive."),
    "permission.assert": partial("It can ask only inside a plugin's tool, and where a rule says `ask`."),
    "session.list": partial("It lists this project's sessions."),
    "session.create": partial("It throws if given an `id`."),
    ...each(
      "session.prompt session.synthetic",
      partial(
        "`metadata`, `skills` and `description` are not stored. With `resume: false`, the message is in `session.context` at once.",
      ),
    ),
    "session.command": full,
    "session.generate": partial("It runs in a child session that is deleted afterwards, with no tools."),
    ...each(
      "session.switchAgent session.switchModel",
      partial("It applies from the session's next message, after which the TUI's own choice wins again."),
    ),
  },
}
