/** Every command with its summary. Each has a file in commands/ that exports `define(command)`. */
export const COMMANDS: Record<string, string> = {
  setup: "Install plugspan for the OpenCode on this computer",
  doctor: "Find out why a plugin does nothing",
  list: "Show each plugin and how it loads",
  add: "Install a plugin",
  remove: "Uninstall a plugin",
  check: "Look for newer versions of plugins",
  update: "Update the plugins that are not pinned",
  enable: "Switch a plugin on",
  disable: "Switch a plugin off",
  new: "Start a plugin from a template",
  run: "Play tool calls against plugins, without a model",
  lint: "Check plugin source and config without running them",
  explain: "Show what the guard makes of a shell command",
  log: "Read the audit log",
  pets: "See and answer sessions from the browser",
  completions: "Print shell completions",
}

/** The exit code of a command that could not do what it was asked. */
export const USAGE_ERROR = 2
