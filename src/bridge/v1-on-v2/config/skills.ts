import type { SkillInfo } from "@opencode/client"
import { causeOf } from "../../../contract/reporter.ts"
import { readMarkdown } from "../../../load/markdown.ts"
import { resolvePath } from "../../../load/places.ts"
import { findFiles } from "../../../platform/yaml-and-glob.ts"
import { defined } from "../../../translate/records.ts"
import type { Bridge } from "../bridge.ts"
import { addedItems, type ConfigChange } from "./change.ts"
import { downloadSkills } from "./download.ts"
import { transform } from "../transform.ts"

async function readSkill(path: string): Promise<SkillInfo> {
  const { data, content } = readMarkdown(path)
  const { name, description } = data
  if (typeof name !== "string") throw new Error("its front matter has no name")
  return defined({
    id: name,
    name,
    description: typeof description === "string" ? description : undefined,
    path,
    content,
  })
}

export async function applySkills(bridge: Bridge, change: ConfigChange): Promise<void> {
  const downloads = addedItems(change, ["skills", "urls"]).map((url) =>
    downloadSkills(url).catch((error) => (change.refuse(["skills", "urls"], `${url}: ${causeOf(error)}`), [])),
  )
  const paths = addedItems(change, ["skills", "paths"]).map((name) => resolvePath(bridge.directory, name))
  const skills: SkillInfo[] = []
  for (const cwd of [...paths, ...(await Promise.all(downloads)).flat()]) {
    const files = await findFiles("**/SKILL.md", cwd, { dot: false })
    const read = files.map((file) =>
      readSkill(file).catch((error) => change.refuse(["skills", "paths"], `${file} is skipped: ${causeOf(error)}`)),
    )
    skills.push(...(await Promise.all(read)).filter((skill) => skill !== undefined))
  }
  if (skills.length === 0) return
  await transform(bridge, bridge.ctx.skill, (editor) => skills.forEach((skill) => editor.add(skill as never)))
}
