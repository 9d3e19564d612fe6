// The files of a new plugin.
import fs from "node:fs"
import path from "node:path"
import type { Json } from "../load/documents.ts"
import { packageRoot } from "../platform/package.ts"
import { readme } from "./readme.ts"

export const TEMPLATES = {
  guard: "Blocks force pushes and reads of .env files",
  tool: "Gives the model a tool that counts words",
  event: "Reports when a session finishes or fails",
}
export type Template = keyof typeof TEMPLATES

export interface Plan {
  /** A package name, perhaps with a scope. */
  name: string
  template: Template
  /** A file in `.opencode/plugins/` instead of a package. */
  local: boolean
}

export interface Scaffold {
  /** Where the files go, relative to the current folder. */
  folder: string
  /** The plugin's source, relative to that folder. */
  main: string
  files: Record<string, string>
  /** Files that several plugins share, which stay as they are if they exist. */
  shared: Record<string, string>
  /** What package.json must have. */
  manifest: Json
}

export const BUNDLER = "rolldown@^1.0.0"
const FOR_DEVELOPMENT = {
  "@opencode-ai/plugin": "^1.19.5",
  "@opencode/plugin": "^2.3.0",
  "@types/node": "^20.19.0",
  typescript: "^6.0.0",
  vitest: "^4.1.0",
}
const SCRIPTS = { lint: "plugspan lint .", test: "vitest run", typecheck: "tsc" }
// A plugspan from a git URL has no dist/, so Vitest and tsc must read its source.
const IS_BUILT = fs.existsSync(path.join(packageRoot, "dist"))
const FROM_SOURCE = `export default {
  ssr: { resolve: { conditions: ["bun"] } },
  test: { testTimeout: 60_000, server: { deps: { inline: ["plugspan"] } } },
}
`
// Without a config of its own, Vitest would take that of a project further up.
const VITEST_CONFIG = IS_BUILT ? "export default { test: { testTimeout: 60_000 } }\n" : FROM_SOURCE
const COMPILER_OPTIONS = {
  target: "es2023",
  module: "preserve",
  types: ["node"],
  strict: true,
  skipLibCheck: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  ...(!IS_BUILT && { customConditions: ["bun"] }),
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

export function templateFile(name: string): string {
  return fs.readFileSync(path.join(packageRoot, "assets/templates", name), "utf8")
}

export function nameProblem(name: string): string | undefined {
  const isValid = /^(@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d._-]*$/.test(name) && name.length <= 214 && name !== "plugspan"
  return isValid
    ? undefined
    : "a plugin's name is lower-case letters, digits, - and _, as in my-plugin or @me/my-plugin"
}

function sources({ name, template }: Plan, main: string, test: string): Record<string, string> {
  const filled = (file: string): string => templateFile(file).replaceAll("plugin-name", name)
  return {
    [main]: filled(`${template}.ts`),
    [test]: filled(`${template}.test.ts`).replace(`./${template}.ts`, `../${main}`),
  }
}

function localFile(plan: Plan, plugspan: string): Scaffold {
  const name = path.basename(plan.name)
  const main = `plugins/${name}.ts`
  // OpenCode would import a test that lay in plugins/, and installs its own package at start unless it is listed.
  const { "@opencode-ai/plugin": v1, ...devDependencies } = FOR_DEVELOPMENT
  return {
    folder: ".opencode",
    main,
    files: {
      ...sources(plan, main, `test/${name}.test.ts`),
      [`plugins/${name}.md`]: readme(plan, TEMPLATES[plan.template]),
    },
    shared: {
      ".gitignore": "node_modules\n",
      "tsconfig.json": asJson({ compilerOptions: COMPILER_OPTIONS, include: ["plugins", "test"] }),
      "vitest.config.mjs": VITEST_CONFIG,
    },
    manifest: {
      private: true,
      type: "module",
      scripts: SCRIPTS,
      dependencies: { "@opencode-ai/plugin": v1, plugspan },
      devDependencies,
    },
  }
}

function publishable(plan: Plan, plugspan: string): Scaffold {
  const { name, template } = plan
  const main = "src/index.ts"
  const showsToasts = template === "event"
  const config = templateFile("rolldown.config.js")
  return {
    folder: path.basename(name),
    main,
    files: {
      ...sources(plan, main, "test/index.test.ts"),
      ...(showsToasts && {
        "src/tui.ts": '// Shows this plugin\'s toasts on OpenCode 2.\nexport { default } from "plugspan/tui"\n',
      }),
      "README.md": readme(plan, TEMPLATES[template]),
      "rolldown.config.js": showsToasts ? config.replace(`"${main}"`, `["${main}", "src/tui.ts"]`) : config,
      "tsconfig.json": asJson({ compilerOptions: COMPILER_OPTIONS, include: [main, "test"] }),
      "vitest.config.mjs": VITEST_CONFIG,
      ".gitignore": "node_modules\ndist\n",
    },
    shared: {},
    manifest: {
      name,
      version: "0.1.0",
      description: TEMPLATES[template],
      keywords: ["opencode", "opencode-plugin"],
      type: "module",
      exports: {
        ".": "./dist/index.js",
        "./server": "./dist/index.js",
        ...(showsToasts && { "./tui": "./dist/tui.js" }),
      },
      files: ["dist"],
      scripts: { build: "rolldown -c", prepare: "npm run build", ...SCRIPTS },
      devDependencies: { ...FOR_DEVELOPMENT, plugspan, rolldown: BUNDLER.slice("rolldown@".length) },
    },
  }
}

/** `plugspan` is the dependency spec that installs plugspan. */
export function scaffold(plan: Plan, plugspan: string): Scaffold {
  return (plan.local ? localFile : publishable)(plan, plugspan)
}
