// OpenCode 1 finds skills only as files, so each is written to a folder named after its contents.
import { createHash, randomUUID } from "node:crypto"
import fs from "node:fs/promises"
import path from "node:path"
import type { SkillInfo } from "@opencode/client"
import type { Config } from "@opencode-ai/sdk/v2"
import type * as V1 from "../../../contract/v1.ts"
import { opencodeFolder } from "../../../load/places.ts"
import type { Bridge } from "../bridge.ts"

async function writeSkill(
  { id, description, autoinvoke, content, path: source }: SkillInfo,
  root: string,
): Promise<string> {
  // OpenCode 1 offers the model only the skills that have a description.
  const offered = description !== undefined && autoinvoke !== false
  const front = [`name: ${JSON.stringify(id)}`, ...(offered ? [`description: ${JSON.stringify(description)}`] : [])]
  const text = `---\n${front.join("\n")}\n---\n${content}\n\nRelative paths in this skill start at ${path.dirname(source)}\n`
  const folder = path.join(root, createHash("sha256").update(text).digest("hex").slice(0, 32))
  const draft = path.join(folder, randomUUID())
  await fs.mkdir(folder, { recursive: true })
  await fs.writeFile(draft, text)
  await fs.rename(draft, path.join(folder, "SKILL.md"))
  return folder
}

export async function applySkills({ runtime, env }: Bridge, target: V1.Config): Promise<void> {
  const config = target as Config
  const root = path.join(opencodeFolder("cache", env), "plugspan", "skills")
  const paths = await Promise.all(
    Array.from(runtime.catalogs.get("skill").values(), (skill) => writeSkill(skill, root)),
  )
  config.skills = { ...config.skills, paths: [...paths, ...(config.skills?.paths ?? [])] }
}
