import { defineConfig, type Rolldown, type UserConfig } from "tsdown"
import { bundledParser } from "./scripts/bundled-parser.ts"

const shared: UserConfig = {
  platform: "node",
  fixedExtension: false,
  logLevel: "warn",
  root: "src",
  deps: {
    neverBundle: [/^@opencode(-ai)?\//, /^effect(\/|$)/, "bun"],
    alwaysBundle: ["commander", "jsonc-parser"],
    onlyBundle: false,
  },
  // jsonc-parser's `main` is UMD, whose `require` calls esbuild leaves unresolved in a plugin's bundle.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
}

/** A source with no wide character is read twice as fast. */
const ascii: Rolldown.Plugin = {
  name: "ascii",
  generateBundle(_, files) {
    const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`
    for (const file of Object.values(files))
      if (file.type === "chunk") file.code = file.code.replace(/[\x80-\uffff]/g, escaped)
  },
}

/** A command starts fastest as a single CommonJS file. */
const alone = (name: string): UserConfig => ({
  ...shared,
  entry: { [name]: `src/${name}.ts` },
  format: "cjs",
  dts: false,
  minify: { mangle: false },
  checks: { legacyCjs: false },
  deps: { ...shared.deps, alwaysBundle: ["commander", "jsonc-parser", /^oxc-parser/] },
  outputOptions: { dynamicImportInCjs: false, codeSplitting: false, comments: false },
  plugins: [bundledParser, ascii],
})

/** The plugins' process of `plugspan run`. What every run needs is one chunk, and would be over 60 of the shared ones. */
const stageForNode: UserConfig = {
  ...shared,
  entry: { "cli/fast-run/stage/entry": "src/cli/run/stage.entry.ts" },
  format: "cjs",
  dts: false,
  checks: { legacyCjs: false },
  // The SDK cannot be required, and the glob tool would get tinyglobby with import().
  deps: { ...shared.deps, neverBundle: [], alwaysBundle: ["jsonc-parser", "tinyglobby", /^@opencode-ai\/sdk/] },
  outputOptions: {
    chunkFileNames: "cli/fast-run/stage/[name].cjs",
    codeSplitting: {
      groups: [
        // It uses import(), which cached code cannot.
        { name: "effect-module", test: /effect-module\.ts$/, priority: 1 },
        { name: "common", test: /src[\\/](cli[\\/]run[\\/]stage|load[\\/]loader|host[\\/]as-v2[\\/]index)\.ts$/ },
      ],
    },
  },
}

export default defineConfig([
  {
    ...shared,
    // A `.entry.ts` file is started by path: as a child process, a worker or a loader.
    entry: ["src/*.ts", "src/cli/main.ts", "src/cli/commands/*.ts", "src/**/*.entry.ts"],
    dts: process.env.PLUGSPAN_BUNDLE_TYPES !== "0" && { entry: ["src/index.ts", "src/guard.ts", "src/testing.ts"] },
  },
  alone("cli/fast-lint/bundle"),
  alone("cli/fast-lint/start"),
  alone("cli/fast-run/bundle"),
  alone("cli/fast-run/start-stage"),
  stageForNode,
])
