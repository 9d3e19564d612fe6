export { isSecretFile } from "./files.ts"
export { secretsOf, type Secrets } from "./secrets.ts"
export { isSecretName, maskCredentials } from "./shapes.ts"
export { mapStrings } from "./strings.ts"
