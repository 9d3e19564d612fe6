// Bundles plugspan into the plugin, so that its users install nothing else.
export default {
  input: "src/index.ts",
  platform: "node",
  // OpenCode 2 supplies these, and rejects other copies.
  external: [/^effect(\/|$)/, /^@opencode\/plugin(\/|$)/],
  resolve: { conditionNames: ["bun", "node", "import", "default"], mainFields: ["module", "main"] },
  logLevel: "warn",
  output: { dir: "dist", cleanDir: true },
}
