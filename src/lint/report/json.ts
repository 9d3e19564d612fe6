import path from "node:path"
import { pathToFileURL } from "node:url"
import type { Finding } from "../finding.ts"
import type { LintResult } from "../index.ts"
import { RULES } from "../rules/index.ts"
import { relative } from "./relative.ts"

const portable = (cwd: string, file: string): string => relative(cwd, file).replaceAll(path.sep, "/")

export function jsonReport({ files, fixed, plugins, findings }: LintResult, cwd: string): object {
  const errors = findings.filter(({ severity }) => severity === "error").length
  return {
    version: 1,
    files,
    errors,
    warnings: findings.length - errors,
    fixed,
    plugins: plugins.map((plugin) => ({ ...plugin, file: portable(cwd, plugin.file) })),
    findings: findings.map(({ edits, ...finding }) => ({
      ...finding,
      file: portable(cwd, finding.file),
      fixable: edits.length > 0,
    })),
  }
}

function sarifResult(finding: Finding, cwd: string): object {
  const { rule, severity, file, line, column, endLine, endColumn, message, consequence, fix } = finding
  const artifactLocation = { uri: portable(cwd, file).split("/").map(encodeURIComponent).join("/"), uriBaseId: "CWD" }
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: `${message}. ${consequence} ${fix}` },
    locations: [
      { physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column, endLine, endColumn } } },
    ],
  }
}

export function sarifReport({ findings }: LintResult, cwd: string): object {
  const rules = RULES.map(({ id, summary, severity }) => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: severity },
  }))
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "plugspan", rules } },
        originalUriBaseIds: { CWD: { uri: pathToFileURL(path.join(cwd, path.sep)).href } },
        columnKind: "utf16CodeUnits",
        results: findings.map((finding) => sarifResult(finding, cwd)),
      },
    ],
  }
}
