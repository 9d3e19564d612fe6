import { type OutputUnit, Validator } from "@cfworker/json-schema"
import type { Issue, Standard } from "./tool-schema.ts"

/** These only say that something inside is wrong, which has an error of its own. */
const ENCLOSING = new Set(["properties", "items", "$ref", "false"])

function issueOf({ error, instanceLocation }: OutputUnit): Issue {
  return { message: error, path: instanceLocation.split("/").slice(1).map(decodeURIComponent) }
}

/** Undefined for a schema that cannot be read: OpenCode 2 lets anything through such a one too. */
export function standardFor(schema: object): Standard | undefined {
  let validator: Validator
  try {
    validator = new Validator(schema, { defaultDraft: "2020-12", shortCircuit: false })
  } catch {
    return undefined
  }
  return {
    vendor: "JSON Schema",
    validate(value) {
      const { valid, errors } = validator.validate(value)
      const causes = errors.filter(({ keyword }) => !ENCLOSING.has(keyword))
      return valid ? { value } : { issues: (causes.length > 0 ? causes : errors).map(issueOf) }
    },
  }
}
