import type { Module } from "./module.ts"
import type { Import } from "./parse.ts"
import { importedReads } from "./scope.ts"

/** Whether the module cannot load without the import. A dynamic one may be optional, and one of types is dropped. */
export function isNeeded(module: Module, { names, dynamic }: Import): boolean {
  if (dynamic) return false
  return (
    names.length === 0 ||
    !/\.[cm]?tsx?$/.test(module.path) ||
    names.some((name) => importedReads(module, name).length > 0)
  )
}

/** `@scope/name` of `@scope/name/file`. Paths, URLs and aliases have none. */
export function packageOf(specifier: string): string | undefined {
  return /^((?:@[\w-][\w.-]*\/)?\w[\w.-]*)(?:\/|$)/.exec(specifier)?.[1]
}
