import { PLUGIN, v1, v1Tool, v2 } from "../project.ts"
import { GUARD, onEvent, pack, withPlugspan, importing, type Cases } from "./builders.ts"

export const PACKAGING: Cases = {
  "missing-import": {
    bad: [importing("./absent.ts")],
    good: [{ [PLUGIN]: importing("../lib.js"), ".opencode/lib.ts": "export default f" }],
  },
  "undeclared-import": {
    bad: [
      importing("left-pad/sub"),
      importing("@opencode/plugin"),
      pack({ main: "index.js", devDependencies: { "@opencode-ai/plugin": "1" } }, { "index.js": v1Tool("return 'a'") }),
    ],
    good: [
      { [PLUGIN]: importing("left-pad/sub"), ".opencode/package.json": { dependencies: { "left-pad": "1" } } },
      ...["fs", "bun:sqlite", "@/lib", "#lib"].map(importing),
      v1("", 'import { Options } from "types-only"\nlet options: Options\nawait import("optional").catch(() => {})'),
      pack(
        { main: "dist/index.js", scripts: { build: "tsup" }, devDependencies: { a: "1" } },
        { "src/index.ts": importing("a") },
      ),
    ],
  },
  "package-entry": {
    bad: [
      pack({ exports: { ".": "./index.js" } }),
      pack({ main: "lib/absent.js" }, { "p.js": GUARD.replace(/^import.*/, "") }),
      pack({ exports: { "./server": "./index.js" }, files: ["dist"] }),
    ],
    good: [
      pack({}),
      pack({ main: "dist/index.js", files: ["dist/**/*.js"] }, { "src/index.ts": GUARD }),
      pack({ exports: "./index.js" }, { "index.js": v2("") }),
      { "package.json": { name: "app", main: "absent.js" }, [PLUGIN]: GUARD },
    ],
  },
  "git-install": {
    bad: [{ ...pack({ scripts: { prepare: "tsc" } }), "README.md": "opencode plugin add github:a/p" }],
    good: [{ ...pack({ scripts: { prepare: "tsc" } }), "README.md": "opencode plugin add p" }],
  },
  "skipped-file": {
    bad: [
      { ".opencode/plugins/p.mjs": GUARD },
      { ".opencode/plugins/p/index.ts": GUARD },
      { "plugins/p.js": v2(""), "opencode.json": {} },
    ],
    good: [
      { ".opencode/plugins/p/index.ts": v2("") },
      { ".opencode/plugins/p/index.ts": GUARD, "opencode.json": { plugin: ["./.opencode/plugins/p"] } },
    ],
  },
  "config-path": {
    bad: [
      { "opencode.json": { plugins: ["./lib/a.js"] }, "lib/a.js": v2("") },
      { "opencode.json": { plugin: ["file:///.opencode/plugins/p.ts"] } },
    ],
    good: [
      { "opencode.json": { plugins: [{ package: "./lib" }, "-a", "*"] }, "lib/index.js": v2("") },
      { "opencode.json": { plugin: [["./lib/a.js", {}], "{env:HOME}/a.js"] }, "lib/a.js": GUARD },
    ],
  },
  "duplicate-plugin": {
    bad: [
      { "opencode.json": { plugin: ["p@1.0.0"] }, [PLUGIN]: GUARD },
      { [PLUGIN]: v2(""), ".opencode/plugins/q.ts": v2("") },
    ],
    good: [
      { "opencode.json": { plugin: [`./${PLUGIN}`] }, [PLUGIN]: GUARD },
      { [`a/${PLUGIN}`]: v2(""), [`b/${PLUGIN}`]: v2("") },
    ],
  },
  "unpinned-plugin": {
    bad: [{ "opencode.json": { plugin: ["@a/b@latest"] } }],
    good: [{ "opencode.json": { plugin: ["@a/b@1.2.3"] } }],
  },
  "twin-config": {
    bad: [{ "opencode.json": {}, "opencode.jsonc": {} }],
    good: [{ "opencode.json": {}, ".opencode/opencode.jsonc": {} }],
  },
  "bridge-difference": {
    bad: [
      `import { dual } from "plugspan"\n${onEvent('if (event.type === "session.diff") done()')}export default dual(P)`,
    ].map(withPlugspan),
    good: [
      onEvent('if (event.type === "session.diff") done()'),
      withPlugspan(`import { dual } from "plugspan"\n${GUARD}export default dual({ id: "p", server: P })`),
    ],
  },
  "config-rewrite": {
    bad: [
      {
        "install.js":
          'import fs from "fs"\nconst file = join(home, "opencode.json")\nfs.writeFileSync(file, JSON.stringify(config) + "\\n")',
      },
    ],
    good: [{ "install.js": 'import fs from "fs"\nfs.writeFileSync("my-opencode.json", JSON.stringify(config))' }],
  },
}
