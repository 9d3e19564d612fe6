import { z } from "zod"
import type * as V2 from "../../contract/v2.ts"
import { projectRoot } from "../project.ts"
import type { Scope } from "../../platform/run-program.ts"
import type schema from "./settings.ts"

interface ProjectTool<Input extends z.ZodType = z.ZodType> {
  name: string
  description: string
  input: Input
  /** Each tool's code is imported by its first call. */
  run(input: z.output<Input>, scope: Scope): Promise<object>
}

const define = <Input extends z.ZodType>(tool: ProjectTool<Input>): ProjectTool => tool

const TOOLS = [
  define({
    name: "file-analyzer",
    description:
      "Count the lines that match a regular expression in the project's files. Returns the totals and the files with the most matches, each with its first matching lines. Skips ignored, binary and secret files.",
    input: z.object({
      pattern: z.string().min(1).max(4096).describe("A regular expression in ripgrep's syntax; (?i) ignores case"),
      filePattern: z
        .string()
        .max(256)
        .optional()
        .describe('Only files that match this glob, such as "*.{ts,js}" or "src/**"'),
    }),
    run: async (input, scope) => (await import("./file-analyzer.ts")).analyzeFiles(input, scope),
  }),
  define({
    name: "project-stats",
    description:
      "Count the project's files, lines, comment lines and blank lines, in all and by language, and name the largest files. Skips ignored and binary files.",
    input: z.object({ includeTests: z.boolean().optional().describe("Count test files too; false by default") }),
    run: async (input, scope) => (await import("./project-stats.ts")).projectStats(input, scope),
  }),
  define({
    name: "git-status",
    description:
      "Show the git branch, how far it is ahead of or behind its upstream, and the staged, unstaged, untracked and conflicted files, with paths from the repository's root.",
    input: z.object({ path: z.string().max(4096).optional().describe("Only this file or folder of the project") }),
    run: async (input, scope) => (await import("./git-status.ts")).gitStatus(input, scope),
  }),
]

export default function tools({ maxFiles }: z.output<typeof schema>): V2.Plugin {
  return {
    id: "plugspan.tools",
    async setup(ctx) {
      const place = { directory: ctx.location.directory, root: projectRoot(ctx), maxFiles }
      await ctx.tool.transform((editor) => {
        for (const { name, description, input, run } of TOOLS) {
          editor.add({
            name,
            description,
            input,
            options: { codemode: false },
            async execute(args, { sessionID, agent, messageID, id, signal }) {
              // Neither OpenCode applies an "ask" rule to a plugin's tool unless the tool asks.
              const source = { type: "tool", messageID, id } as const
              await ctx.permission.assert({ sessionID, agent, source, action: name, resources: ["*"], save: ["*"] })
              return { content: JSON.stringify(await run(args, { ...place, signal })) }
            },
          })
        }
      })
    },
  }
}
