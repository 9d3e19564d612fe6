// What each transform edits, and the editor that it is handed.
import type { AgentInfo, McpAddInput, ModelInfo, ProviderInfo, SkillInfo } from "@opencode/client"
import { blankProvider, blankModel } from "../translate/models.ts"
import type { RunningPlugin } from "./running.ts"
import { toolEditor, type Tool, type ToolEditor } from "./tool-editor.ts"

export type McpServer = McpAddInput["config"]
export interface Command {
  name: string
  description?: string
  execute(invocation: { sessionID: string; prompt: { text: string }; delivery: string }): Promise<void>
}
export interface ProviderRecord {
  provider: ProviderInfo
  models: Map<string, ModelInfo>
}

export interface States {
  tool: Map<string, Tool>
  agent: { agents: Map<string, AgentInfo>; default?: string }
  command: Map<string, Command>
  skill: Map<string, SkillInfo>
  mcp: Map<string, McpServer>
  provider: Map<string, ProviderRecord>
  /** Starts from what the provider transforms made. */
  model: { sources: States["provider"]; records: States["provider"]; default?: { providerID: string; modelID: string } }
}

type Change<Value> = (value: Value) => void
interface Collection<Value> {
  list(): Value[]
  get(id: string): Value | undefined
  update(id: string, change: Change<Value>): void
  remove(id: string): void
}
interface ModelChanges {
  update(providerID: string, id: string, change: Change<ModelInfo>): void
  remove(providerID: string, id: string): void
}

export interface Editors {
  tool: ToolEditor
  agent: Collection<AgentInfo> & { default(id: string | undefined): void }
  command: { add(command: Command): void }
  skill: Collection<SkillInfo> & { add(skill: SkillInfo): void }
  mcp: Omit<Collection<McpServer>, "list"> & {
    list(): [string, McpServer][]
    set(name: string, server: McpServer): void
  }
  provider: Omit<Collection<ProviderRecord>, "update"> & {
    add(input: { info: ProviderInfo; models: readonly ModelInfo[] }): void
    update(id: string, change: Change<ProviderInfo>): void
    models: ModelChanges & { set(providerID: string, models: readonly ModelInfo[]): void }
  }
  model: ModelChanges & {
    list(providerID?: string): ModelInfo[]
    get(providerID: string, id: string): ModelInfo | undefined
    default: { get(): States["model"]["default"]; set(providerID: string, modelID: string): void }
    provider: Pick<Collection<ProviderRecord>, "list" | "get">
  }
}

/** An agent as OpenCode 2 makes one that nothing has described yet. */
export function blankAgent(id: string): AgentInfo {
  const permissions: AgentInfo["permissions"] = [
    { action: "*", resource: "*", effect: "allow" },
    { action: "read", resource: "*.env", effect: "ask" },
    { action: "read", resource: "*.env.*", effect: "ask" },
    { action: "read", resource: "*.env.example", effect: "allow" },
  ]
  return { id, name: id, request: { settings: {}, headers: {}, body: {} }, mode: "primary", hidden: false, permissions }
}

/** With `blank`, updating a missing entry creates it. */
function collection<Value>(entries: Map<string, Value>, blank?: (id: string) => Value): Collection<Value> {
  return {
    list: () => [...entries.values()],
    get: (id) => entries.get(id),
    remove: (id) => void entries.delete(id),
    update(id, change) {
      const entry = entries.get(id) ?? blank?.(id)
      if (!entry) return
      entries.set(id, entry)
      change(entry)
    },
  }
}

function modelChanges(recordOf: (id: string) => ProviderRecord | undefined, records: States["provider"]): ModelChanges {
  return {
    update(providerID, id, change) {
      const models = recordOf(providerID)?.models
      if (models) collection(models, () => blankModel(providerID, id)).update(id, change)
    },
    remove: (providerID, id) => void records.get(providerID)?.models.delete(id),
  }
}

function providerEditor(records: States["provider"]): Editors["provider"] {
  const recordOf = (id: string): ProviderRecord => {
    const record = records.get(id) ?? { provider: blankProvider(id), models: new Map() }
    records.set(id, record)
    return record
  }
  const set = (providerID: string, models: readonly ModelInfo[]): void => {
    recordOf(providerID).models = new Map(models.map((model) => [model.id, { ...structuredClone(model), providerID }]))
  }
  return {
    ...collection(records),
    add({ info, models }) {
      recordOf(info.id).provider = structuredClone(info)
      set(info.id, models)
    },
    update: (id, change) => change(recordOf(id).provider),
    models: { ...modelChanges(recordOf, records), set },
  }
}

function modelEditor(state: States["model"]): Editors["model"] {
  const { records } = state
  const { list, get } = collection(state.sources)
  return {
    ...modelChanges((id) => records.get(id), records),
    list: (only) =>
      (only === undefined ? [...records.keys()] : [only]).flatMap((id) => [
        ...(records.get(id)?.models.values() ?? []),
      ]),
    get: (providerID, id) => records.get(providerID)?.models.get(id),
    default: { get: () => state.default, set: (providerID, modelID) => void (state.default = { providerID, modelID }) },
    provider: { list, get },
  }
}

type Catalog<Domain extends keyof States> = {
  empty(providers: () => States["provider"]): States[Domain]
  editor(state: States[Domain], owner?: RunningPlugin): Editors[Domain]
}

export const CATALOGS: { [Domain in keyof States]: Catalog<Domain> } = {
  tool: { empty: () => new Map(), editor: toolEditor },
  agent: {
    empty: () => ({ agents: new Map() }),
    editor: (state) => ({ ...collection(state.agents, blankAgent), default: (id) => void (state.default = id) }),
  },
  command: {
    empty: () => new Map(),
    editor: (commands) => ({ add: (command) => void commands.set(command.name, command) }),
  },
  skill: {
    empty: () => new Map(),
    editor: (skills) => ({ ...collection(skills), add: (skill) => void skills.set(skill.id, { ...skill }) }),
  },
  mcp: {
    empty: () => new Map(),
    editor: (servers) => ({
      ...collection(servers),
      list: () => [...servers],
      set: (name, server) => void servers.set(name, structuredClone(server)),
    }),
  },
  provider: { empty: () => new Map(), editor: providerEditor },
  model: {
    empty: (providers) => ({ sources: providers(), records: structuredClone(providers()) }),
    editor: modelEditor,
  },
}
