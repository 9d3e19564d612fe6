const CATALOG = "transform reload"

const BY_DOMAIN: Record<string, string> = {
  agent: `list get ${CATALOG}`,
  aisdk: "hook",
  command: `list ${CATALOG}`,
  credential: "activate",
  event: "subscribe",
  "experimental.artifact": CATALOG,
  "experimental.generate": "text image decisions",
  "experimental.terminal": "read",
  generate: "text",
  integration: `list get ${CATALOG}`,
  "integration.command": "connect status cancel",
  "integration.connect": "key external",
  "integration.connection": "active resolve status",
  "integration.oauth": "connect status complete cancel",
  mcp: `list ${CATALOG}`,
  model: `list default ${CATALOG}`,
  permission: "hook list get reply assert",
  plugin: "list",
  provider: `list get ${CATALOG}`,
  reference: `list ${CATALOG}`,
  rpc: "register",
  session:
    "hook list create get remove update move switchAgent switchModel prompt synthetic command generate compact interrupt wait context",
  "session.instructions.entry": "list put remove",
  shell: "hook",
  skill: `list ${CATALOG}`,
  storage: "get set remove scan",
  tool: `hook list ${CATALOG}`,
  vcs: `get base status diff ${CATALOG}`,
  "vcs.branch": "list",
  websearch: `providers query ${CATALOG}`,
  worktree: `list create remove refresh ${CATALOG}`,
}

/** Every method of an OpenCode 2 plugin's `ctx`, as a dotted path. */
export const V2_METHODS: readonly string[] = Object.entries(BY_DOMAIN).flatMap(([domain, names]) =>
  names.split(" ").map((name) => `${domain}.${name}`),
)
