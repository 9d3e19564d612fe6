export interface TriedPlugin {
  name: string
  same: string
  differs?: string
}

const NO_CODE_MODE = "Its tools are offered directly rather than in code mode."

/** Published OpenCode 2 plugins that were run on both OpenCodes. Of a package with two halves, only that half ran. */
export const V2_PLUGINS_TRIED: TriedPlugin[] = [
  { name: "cc-safety-net 2.4.5", same: "Blocks `git reset --hard` and reading `.env`; adds its command." },
  {
    name: "opencode-orchestrator 1.7.22",
    same: "Adds its five commands and 25 tools; rewrites results; `delegate_task` starts a worker. On neither does it notice that the worker has finished, because its own adapter drops a message's `finish`.",
    differs: NO_CODE_MODE,
  },
  {
    name: "oh-my-opencode-slim 2.2.24",
    same: "Adds its tools, six agents, default agent, commands and MCP servers; edits the system prompt and messages; delegates.",
    differs: "Its skills are listed in the first run too.",
  },
  {
    name: "nagisanzenin/engram 1.14.0",
    same: "Writes its skills, agents and commands into the project; its skills are listed.",
    differs: "Its agents and commands are missing in the run that writes them.",
  },
  {
    name: "SebastianZonta/opencode-v2-delegate-tool",
    same: "Runs a child session and returns its answer; posts a background child's answer into the running turn; adds its skill and hint.",
    differs: NO_CODE_MODE,
  },
  {
    name: "thomas-0816/opencode-v2-tool-search",
    same: "Strips tools' descriptions and schemas, less those in its options, and finds them again.",
    differs: `${NO_CODE_MODE} It finds OpenCode 1's descriptions, and does not see MCP tools.`,
  },
  {
    name: "heliowap/opencode-v2-protect-agents-md",
    same: "Denies edits of `AGENTS.md` by tool and by shell, and allows reading it.",
  },
  { name: "K3yr0nym0us/opencode-v2-cursor-rules", same: "Puts the project's rules first in the system prompt." },
  {
    name: "SoloUnity/opencode-v2-omo-command-guard",
    same: "Refuses a prompt.",
    differs: "Its notice is in `session.context` at once, where OpenCode 2 holds it until the next turn.",
  },
]
