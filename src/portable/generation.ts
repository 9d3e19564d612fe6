import type * as V2 from "../contract/v2.ts"

/** On OpenCode 1 the app is plugspan's bridge, and its version is that of the API it provides. */
export function isOnV1({ app }: V2.Context): boolean {
  return app.name === "plugspan"
}
