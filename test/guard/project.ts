import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"

const FILES = `app/.git/HEAD app/.git/refs/heads/work app/.env app/.env.local app/.env.example app/.env.sample app/README.md app/package.json
  app/src/index.ts app/dist/a.js app/build/a.js app/work/a app/packages/web/dist/a.js app/packages/api/dist/a.js
  .ssh/id_rsa .ssh/id_ed25519 .ssh/id_ed25519.pub .aws/credentials Documents/a notes/todo.md projects/x/a`
const LINKS = { "app/home-link": "..", "app/dist-link": "../Documents", "app/innocent.txt": ".env" }

/** A home folder with a project in it, for commands to be checked against. It becomes this process's home. */
export function makeProject(): { home: string; cwd: string; remove(): void } {
  const top = realpathSync(mkdtempSync(path.join(tmpdir(), "guard-")))
  const home = `${top}/dev`
  for (const name of FILES.split(/\s+/)) {
    mkdirSync(path.dirname(`${home}/${name}`), { recursive: true })
    writeFileSync(`${home}/${name}`, name === "app/.env" ? "API_KEY=made-up-41f9-value\n" : "text\n")
  }
  for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, `${home}/${name}`)
  process.env.HOME = home
  return { home, cwd: `${home}/app`, remove: () => rmSync(top, { recursive: true }) }
}
