import { Rolldown } from "tsdown"

/** Bundles a module's source as a plugin's author would. Gives the code that loads at once: all of it, unless it is split. */
export async function bundled(source: string, { codeSplitting = false } = {}): Promise<string> {
  const entry = {
    name: "entry",
    resolveId: (id: string) => (id === "entry" ? id : null),
    load: (id: string) => (id === "entry" ? source : null),
  }
  const { output } = await Rolldown.build({
    input: "entry",
    platform: "node",
    external: ["effect"],
    plugins: [entry],
    write: false,
    logLevel: "silent",
    output: { minify: true, codeSplitting },
  })
  const chunks = output.filter((file) => file.type === "chunk")
  const eager = new Set(chunks.slice(0, 1))
  for (const { imports } of eager) for (const chunk of chunks) if (imports.includes(chunk.fileName)) eager.add(chunk)
  return Array.from(eager, ({ code }) => code).join("\n")
}
