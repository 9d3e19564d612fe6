import { type OutputUnit, Validator } from "@cfworker/json-schema"
import type { Issue, Standard } from "./tool-schema.ts"

/** These only say that something inside is wrong, which has an error of its own. */
const ENCLOSING = new Set(["properties", "items", "$ref", "false"])

function issueOf({ error, instanceLocation }: OutputUnit): Issue {
  return { message: error, path: instanceLocation.split("/").slice(1).map(decodeURIComponent) }
}

export function standardFor(schema: object): Standard {
  // The validator writes to the schema, which the plugin may have frozen.
  const copy = JSON.parse(JSON.stringify(schema))
  return {
    vendor: "JSON Schema",
    validate(value) {
      try {
        const { valid, errors } = new Validator(copy, "2020-12", false).validate(value)
        const causes = errors.filter(({ keyword }) => !ENCLOSING.has(keyword))
        return valid ? { value } : { issues: (causes.length > 0 ? causes : errors).map(issueOf) }
      } catch {
        // OpenCode 2 also lets anything through a schema that it cannot read.
        return { value }
      }
    },
  }
}
