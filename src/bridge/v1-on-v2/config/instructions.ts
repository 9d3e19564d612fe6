import { basename, dirname, isAbsolute } from "node:path"
import { causeOf } from "../../../contract/reporter.ts"
import { readText } from "../../../load/documents.ts"
import { resolvePath, upwards } from "../../../load/places.ts"
import { findFiles } from "../../../platform/yaml-and-glob.ts"
import type { Bridge } from "../bridge.ts"
import { addedItems, type ConfigChange } from "./change.ts"
import { download } from "./download.ts"

const isUrl = (source: string): boolean => /^https?:\/\//.test(source)

/** A relative pattern is tried in each folder from the working directory up to the worktree. */
async function filesFor({ directory, worktree }: Bridge, source: string): Promise<string[]> {
  const pattern = source.startsWith("~/") ? resolvePath(directory, source) : source
  if (isAbsolute(pattern)) return findFiles(basename(pattern), dirname(pattern))
  return (await Promise.all(upwards(directory, worktree).map((folder) => findFiles(pattern, folder)))).flat()
}

/** Files are found and read for each request, as on OpenCode 1: plugins rewrite them while a session runs. */
export async function applyInstructions(bridge: Bridge, change: ConfigChange): Promise<void> {
  const sources = addedItems(change, ["instructions"])
  if (sources.length === 0) return
  const section = (source: string, reading: Promise<string>): Promise<string | void> =>
    reading.then(
      (text) => text && `Instructions from: ${source}\n${text}`,
      (error) => change.refuse(["instructions"], `${source} cannot be read: ${causeOf(error)}`),
    )
  const downloads = sources.filter(isUrl).map((url) =>
    section(
      url,
      download(url).then((response) => response.text()),
    ),
  )

  await bridge.ctx.session.hook("context", async ({ system }) => {
    const found = await Promise.all(
      sources.filter((source) => !isUrl(source)).map((source) => filesFor(bridge, source)),
    )
    const files = [...new Set(found.flat())].map((file) => section(file, (async () => readText(file))()))
    const text = (await Promise.all([...files, ...downloads])).filter(Boolean).join("\n")
    if (text) system.push({ type: "text", text })
  })
}
