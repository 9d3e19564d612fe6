import { entryFile, packageRoot } from "./package.ts"

/** What answers an import of a package that is not installed where the plugin is. */
export interface StandIns {
  /** A file for each specifier. */
  files: Record<string, string>
  /** For other specifiers, by package: a folder from which it resolves. */
  folders: Record<string, string>
}

const V1_PATHS = ["", "/tool"]
const V2_PATHS = [
  "",
  "/rpc",
  "/effect",
  ...["promise", "effect"].flatMap((api) => ["index", "plugin", "tool"].map((name) => `/${api}/${name}`)),
]

export const standIns: StandIns = {
  files: Object.fromEntries([
    ...V1_PATHS.map((subpath) => [`@opencode-ai/plugin${subpath}`, entryFile("v1/supplied.entry")]),
    ...V2_PATHS.map((subpath) => [`@opencode/plugin${subpath}`, entryFile("v2/supplied.entry")]),
  ]),
  // OpenCode 1 installs these along with its plugin package, so its plugins import them without declaring them.
  folders: { zod: packageRoot, "@opencode-ai/sdk": packageRoot },
}

export const packageOf = (specifier: string): string =>
  specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/")

export const hasStandIn = (name: string): boolean =>
  Object.hasOwn(standIns.files, name) || Object.hasOwn(standIns.folders, name)
