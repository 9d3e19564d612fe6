// Renders docs/support.md. `npx vitest run test/support-table.test.ts -u` writes it.
import type { SupportTable } from "../src/contract/support.ts"
import { V2_PLUGINS_TRIED } from "../src/contract/support/plugins-tried.ts"

const INTRODUCTION = `# What works where

This page is generated from \`src/contract/support/\`, which \`plugspan lint\` and \`plugspan doctor\` read too.
Each row marked full or partial has a test that runs the same plugin on OpenCode 1.19.5 and 2.2.5.
A client or context method that is not listed answers with an error that names it.`

function section(title: string, rows: SupportTable[string]): string {
  const lines = Object.entries(rows).map(
    ([name, { level, note = "" }]) => `| \`${name}\` | ${level} | ${note.replaceAll("|", "\\|")} |`,
  )
  return [`### ${title}`, "", "| Name | Support | What differs |", "|---|---|---|", ...lines].join("\n")
}

const TRIED = [
  "## OpenCode 2 plugins tried on OpenCode 1",
  "",
  "Each ran on OpenCode 2.2.5, and on OpenCode 1.19.5 with plugspan, against a scripted model. Of the first four, which",
  "also have an OpenCode 1 half, only the OpenCode 2 half ran. The tests do not run them.",
  "",
  "| Plugin | The same on both | What differs on OpenCode 1 |",
  "|---|---|---|",
  ...V2_PLUGINS_TRIED.map(({ name, same, differs = "Nothing." }) => `| ${name} | ${same} | ${differs} |`),
].join("\n")

export function supportPage(tables: Record<string, SupportTable>): string {
  const chapters = Object.entries(tables).flatMap(([heading, table]) => [
    `## ${heading}`,
    ...Object.entries(table).map(([title, rows]) => section(title, rows)),
  ])
  return `${[INTRODUCTION, ...chapters, TRIED].join("\n\n")}\n`
}
