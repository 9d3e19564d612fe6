import type { Generation } from "./plugins.ts"

/** `{ a: "b c" }` stands for `a.b` and `a.c`. */
function names(families: Record<string, string>): string[] {
  return Object.entries(families).flatMap(([family, rest]) => rest.split(" ").map((name) => `${family}.${name}`))
}

const ON_BOTH = names({
  installation: "updated update-available",
  integration: "updated",
  mcp: "tools.changed",
  "models-dev": "refreshed",
  permission: "asked replied",
  project: "updated",
  pty: "created updated exited deleted",
  reference: "updated",
  session: "created deleted",
  tui: "command.execute prompt.append session.select toast.show",
  vcs: "branch.updated",
})

/** The event types that each OpenCode sends. */
export const EVENTS: Record<Generation, readonly string[]> = {
  v1: ON_BOTH.concat(
    names({
      catalog: "updated",
      command: "executed",
      file: "edited watcher.updated",
      global: "disposed",
      integration: "connection.updated",
      lsp: "updated",
      mcp: "browser.open.failed",
      message: "updated removed part.updated part.delta part.removed",
      permission: "v2.asked v2.replied",
      plugin: "added",
      project: "directories.updated",
      question: "asked replied rejected v2.asked v2.replied v2.rejected",
      server: "connected heartbeat instance.disposed",
      session: "updated status idle error diff compacted",
      "session.next": "agent.switched model.switched context.updated moved prompted prompt.admitted retried synthetic",
      "session.next.compaction": "started delta ended",
      "session.next.reasoning": "started delta ended",
      "session.next.revert": "staged cleared committed",
      "session.next.shell": "started ended",
      "session.next.step": "started ended failed",
      "session.next.text": "started delta ended",
      "session.next.tool": "input.started input.delta input.ended called progress success failed",
      todo: "updated",
      workspace: "ready failed status",
      worktree: "ready failed",
    }),
  ),
  v2: ON_BOTH.concat(
    ["agent", "artifact", "command", "config", "model", "plugin", "provider", "skill", "websearch"].map(
      (domain) => `${domain}.updated`,
    ),
    names({
      credential: "switched updated",
      filesystem: "changed",
      form: "created replied cancelled",
      location: "shutdown",
      mcp: "status.changed resources.changed prompts.changed",
      "persistent-pty": "added updated removed",
      session: "renamed moved forked archived unarchived viewed synthetic permissions retry.scheduled skill.activated",
      "session.agent": "selected",
      "session.compaction": "started delta ended failed",
      "session.execution": "started succeeded failed interrupted",
      "session.inbox": "enqueued delivered cancelled delivery.changed",
      "session.instructions": "updated",
      "session.metadata": "updated",
      "session.model": "selected",
      "session.reasoning": "started delta ended",
      "session.revert": "staged cleared committed",
      "session.shell": "started ended",
      "session.step": "started streamed ended failed",
      "session.text": "started delta ended",
      "session.tool": "input.started input.delta input.ended called progress success failed",
      "session.usage": "updated",
      shell: "created exited deleted",
      worktree: "updated resolved",
    }),
  ),
}

/** OpenCode 2's events that carry no `location`, and so arrive from every project. */
export const V2_EVENTS_WITHOUT_LOCATION: readonly string[] = names({
  permission: "replied",
  session: "deleted usage.updated",
  "session.execution": "started succeeded failed interrupted",
})
