import type * as V1 from "../contract/v1.ts"

export type BunLoader = "js" | "jsx" | "ts" | "tsx"

/** The part of Bun's API that plugspan uses. */
interface Bun {
  $: V1.Input["$"]
  Transpiler: new (options: { loader: BunLoader }) => { scanImports(code: string): { path: string }[] }
  resolveSync(specifier: string, folder: string): string
  plugin(plugin: {
    name: string
    setup(build: { onLoad(which: { filter: RegExp }, load: () => { contents: string; loader: BunLoader }): void }): void
  }): void
}

/** Undefined on Node. */
export const bun: Bun | undefined = (globalThis as { Bun?: Bun }).Bun
