/** Both OpenCodes send these, with the same payload. */
export const SAME_EVENTS = [
  "installation.update-available",
  "installation.updated",
  "mcp.tools.changed",
  "permission.replied",
  "pty.created",
  "pty.deleted",
  "pty.exited",
  "pty.updated",
  "tui.command.execute",
  "tui.prompt.append",
  "tui.session.select",
  "tui.toast.show",
  "vcs.branch.updated",
]
