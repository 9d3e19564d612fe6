import type * as V1 from "../contract/v1.ts"

export type BunLoader = "js" | "jsx" | "ts" | "tsx"

interface Build {
  onLoad(which: { filter: RegExp }, load: (module: { path: string }) => { contents: string; loader: BunLoader }): void
}

/** The part of Bun's API that plugspan uses. */
export interface Bun {
  $: V1.Input["$"] & { Shell: new () => V1.Input["$"] }
  Transpiler: new (options: { loader: BunLoader }) => { scanImports(code: string): { path: string }[] }
  YAML: { parse(text: string): unknown }
  Glob: new (pattern: string) => {
    scan(options: { cwd: string; dot: boolean; followSymlinks: boolean }): AsyncIterable<string>
  }
  resolveSync(specifier: string, folder: string): string
  plugin(plugin: { name: string; setup(build: Build): void }): void
}

/** Undefined on Node. */
export const bun: Bun | undefined = (globalThis as { Bun?: Bun }).Bun

/** The file that Bun would import, if there is one and this is Bun. */
export function bunResolve(specifier: string, folder: string): string | undefined {
  try {
    return bun?.resolveSync(specifier, folder)
  } catch {
    return undefined
  }
}
