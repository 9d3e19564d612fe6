// Runs plugspan on a small project, and draws what it prints as docs/images/terminal.svg.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { packageRoot } from "../src/platform/package.ts"

const GUARD = `export const EnvGuard = async () => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "read" && output.args.filePath.endsWith(".env")) throw new Error("Do not read .env files")
  },
  "session.idle": async () => {},
})
`
const COMMANDS = [["run", "--as", "v2", "--call", 'read {"path":".env"}'], ["lint"]]

const [CHARACTER, LINE, MARGIN, TITLE_BAR] = [8.4, 20, 20, 30]
const COLOURS: Record<string, string> = {
  31: "#ff7b72",
  32: "#7ee787",
  33: "#e3b341",
  34: "#79c0ff",
  35: "#d2a8ff",
  36: "#76e3ea",
  90: "#8b949e",
}

function transcript(): string[] {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-picture-"))
  const cwd = path.join(home, "app")
  fs.mkdirSync(path.join(cwd, ".opencode/plugins"), { recursive: true })
  fs.writeFileSync(path.join(cwd, ".opencode/plugins/env-guard.js"), GUARD)
  fs.writeFileSync(path.join(cwd, ".env"), "KEY=1\n")
  const env = { PATH: process.env.PATH, HOME: home, FORCE_COLOR: "1" }
  const runs = COMMANDS.map((args) => {
    const { stdout, stderr } = spawnSync(process.execPath, [path.join(packageRoot, "bin.cjs"), ...args], {
      cwd,
      env,
      encoding: "utf8",
    })
    const typed = args.map((word) => (word.includes(" ") ? `'${word}'` : word)).join(" ")
    return `\x1b[32m$\x1b[39m \x1b[1mplugspan ${typed}\x1b[22m\n${stderr}${stdout}`
  })
  fs.rmSync(home, { recursive: true })
  return runs.join("\n").replaceAll(home, "~").trimEnd().split("\n")
}

/** Each run of text is placed by its column, so that the marks line up in any monospaced font. */
function drawn(line: string, y: number): { svg: string; columns: number } {
  let [colour, weight, columns, svg] = ["", "", 0, ""]
  for (const [index, piece] of line.split("\x1b[").entries()) {
    const [, code = "", text = ""] = index === 0 ? ["", "", piece] : (/^(\d*)m(.*)/.exec(piece) ?? [])
    if (code === "39" || code in COLOURS) colour = COLOURS[code] ?? ""
    if (["1", "2", "22"].includes(code)) weight = code
    if (text.trim()) {
      const style = `${colour && ` fill="${colour}"`}${weight === "1" ? ' font-weight="bold"' : weight === "2" ? ' opacity=".6"' : ""}`
      const place = `x="${(MARGIN + columns * CHARACTER).toFixed(1)}" y="${y}" textLength="${(text.length * CHARACTER).toFixed(1)}"`
      svg += `<text ${place}${style}>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(" ", "\u00A0")}</text>`
    }
    columns += text.length
  }
  return { svg, columns }
}

const lines = transcript().map((line, index) => drawn(line, TITLE_BAR + MARGIN + index * LINE))
const width = Math.ceil(Math.max(...lines.map(({ columns }) => columns)) * CHARACTER) + 2 * MARGIN
const height = TITLE_BAR + MARGIN + lines.length * LINE
const buttons = ["#ff5f57", "#febc2e", "#28c840"].map(
  (fill, index) => `<circle cx="${MARGIN + 4 + index * 20}" cy="18" r="6" fill="${fill}"/>`,
)

fs.writeFileSync(
  path.join(packageRoot, "docs/images/terminal.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>plugspan runs an OpenCode 1 guard as OpenCode 2, then lints it</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>${buttons.join("")}
<g fill="#e6edf3" font-size="14" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">
${lines
  .map(({ svg }) => svg)
  .filter(Boolean)
  .join("\n")}
</g>
</svg>
`,
)
