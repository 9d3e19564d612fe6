// Importing zod on demand would put all of it into a dual plugin's bundle. Importing this file puts in only these.
export { registry, toJSONSchema } from "zod/v4/core"
