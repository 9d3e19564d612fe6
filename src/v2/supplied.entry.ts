// Stands in for @opencode/plugin where that is not installed. The real package is 110 MB, nearly all of it schemas.
import { blankProvider, blankModel } from "../translate/models.ts"
import { blankAgent } from "./editors.ts"
import { ToolError } from "./tool-error.ts"

export const define = <Definition>(definition: Definition): Definition => definition

/** Has the given members. Any other with a capital is a schema that makes values, by `make` or `new`, unchecked. */
function schemas(name: string, members: object = {}): object {
  const construct = function (fields: object): object {
    return { ...fields }
  }
  return new Proxy(Object.assign(construct, { make: define }, members), {
    get(target, key) {
      if (typeof key === "symbol" || key in target || key === "then") return Reflect.get(target, key)
      if (/^[A-Z]/.test(key)) return schemas(`${name}.${key}`)
      throw new Error(`${name}.${key} needs the package @opencode/plugin. Install it beside the plugin.`)
    },
  })
}

function parseModel(text: string): object {
  const [, providerID, id, variant] = /^([^/#]+)\/([^#]+)(?:#([^#]+))?$/.exec(text) ?? []
  if (!id) throw new Error(`"${text}" is not a model such as provider/model`)
  return { providerID, id, ...(variant && { variant }) }
}

export { ToolError as Error }
export const Plugin = { define }
export const Rpc = { define }
export const Tool = schemas("Tool", { Error: ToolError })
export const Agent = schemas("Agent", { Info: schemas("Agent.Info", { default: blankAgent }) })
export const Model = schemas("Model", {
  Info: schemas("Model.Info", { default: blankModel }),
  Ref: schemas("Model.Ref", { parse: parseModel }),
})
export const Provider = schemas("Provider", { Info: schemas("Provider.Info", { empty: blankProvider }) })
export const Artifact = schemas("Artifact")
export const CallID = schemas("CallID")
export const Command = schemas("Command")
export const Connection = schemas("Connection")
export const Credential = schemas("Credential")
export const Integration = schemas("Integration")
export const Location = schemas("Location")
export const Mcp = schemas("Mcp")
export const PersistentPty = schemas("PersistentPty")
export const Reference = schemas("Reference")
export const Skill = schemas("Skill")
export const Vcs = schemas("Vcs")
export const WebSearch = schemas("WebSearch")
export const Worktree = schemas("Worktree")
