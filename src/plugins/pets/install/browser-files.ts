import { createHash } from "node:crypto"
import { readFileSync } from "node:fs"
import path from "node:path"
import { packageRoot } from "../../../platform/package.ts"
import { extensionId, type Pairing } from "../pairing.ts"
import { bundle } from "./bundle.ts"

const TITLE = "plugspan pets"

const source = (name: string): string => path.join(packageRoot, "src/plugins/pets/browser", name)
const css = (...names: string[]): string => names.map((name) => readFileSync(source(name), "utf8")).join("")

function policy({ port }: Pairing, scripts: string): string {
  const hub = `127.0.0.1:${port}`
  return `default-src 'none'; script-src ${scripts}; connect-src ws://${hub} http://${hub}; img-src data:; base-uri 'none'`
}

function html(head: string, script: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${head}<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>${TITLE}</title>
<body>${script}</body>
</html>
`
}

function manifest(pairing: Pairing): object {
  const { version } = JSON.parse(readFileSync(path.join(packageRoot, "package.json"), "utf8")) as { version: string }
  return {
    manifest_version: 3,
    name: TITLE,
    description: "See and answer your coding agent's sessions from any page.",
    version: version.replace(/[-+].*/, ""),
    minimum_chrome_version: "123",
    key: pairing.extensionKey,
    action: { default_title: TITLE },
    commands: { _execute_action: { suggested_key: { default: "Alt+Shift+P" } } },
    background: { service_worker: "background.js" },
    permissions: ["alarms", "scripting", "storage"],
    host_permissions: ["http://*/*", "https://*/*"],
    // Without this key, every other extension may send messages to this one.
    externally_connectable: { ids: [] },
    content_security_policy: { extension_pages: policy(pairing, "'self'") },
  }
}

/** The local page and the extension, by path. All but the content script hold the token. */
export function browserFiles(pairing: Pairing): Record<string, string> {
  const HUB = { port: pairing.port, token: pairing.token, pass: extensionId(pairing) }
  const PARADE_STYLE = css("pet.css", "parade.css")
  const BOARD_STYLE = css("pet.css", "board/board.css", "board/list.css", "board/panel.css")
  // The page is one file: any other local page could load a script beside it, and so get the token.
  const page = bundle(source("page.ts"), { HUB, PARADE_STYLE, BOARD_STYLE })
  const pagePolicy = policy(pairing, `'sha256-${createHash("sha256").update(page).digest("base64")}'`)
  return {
    "page.html": html(
      `<meta http-equiv="content-security-policy" content="${pagePolicy}">\n`,
      `<script>${page}</script>`,
    ),
    "extension/manifest.json": JSON.stringify(manifest(pairing), null, 2),
    "extension/background.js": bundle(source("extension/background.ts"), { HUB }),
    "extension/content.js": bundle(source("extension/content.ts"), { PARADE_STYLE }),
    "extension/window.js": bundle(source("extension/window.ts"), { HUB, BOARD_STYLE }),
    "extension/window.html": html("", '<script src="window.js"></script>'),
  }
}
