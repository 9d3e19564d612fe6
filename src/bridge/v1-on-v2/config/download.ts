import { mkdir, writeFile } from "node:fs/promises"
import path from "node:path"
import { opencodeFolder } from "../../../load/places.ts"

const DOWNLOAD_MS = 5000

export async function download(url: string | URL): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) })
  if (!response.ok) throw new Error(`it answered ${response.status}`)
  return response
}

function inside(folder: string, name: string): string {
  const target = path.resolve(folder, name)
  if (!target.startsWith(folder + path.sep)) throw new Error(`"${name}" leads out of the skill's folder`)
  return target
}

/** Downloads the skills that `index.json` at this address lists, and returns their folders. */
export async function downloadSkills(url: string): Promise<string[]> {
  const base = url.replace(/\/?$/, "/")
  const index = (await (await download(`${base}index.json`)).json()) as { skills: { name: string; files: string[] }[] }
  // By name alone, as on OpenCode 1: a plugin that serves its own skills has another port on each start.
  const cache = path.join(opencodeFolder("cache"), "plugspan", "skills")
  const files = index.skills.flatMap(({ name, files }) =>
    files.map((file) => ({ source: `${base}${name}/${file}`, target: inside(inside(cache, name), file) })),
  )
  await Promise.all(
    files.map(async ({ source, target }) => {
      const bytes = new Uint8Array(await (await download(source)).arrayBuffer())
      await mkdir(path.dirname(target), { recursive: true })
      await writeFile(target, bytes)
    }),
  )
  return index.skills.map(({ name }) => inside(cache, name))
}
