import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { quoted } from "../contract/quoted.ts"
import type { Files } from "./types.ts"

/** A temporary home with a git project in it. */
export class Sandbox {
  readonly root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "plugspan-")))
  readonly home = path.join(this.root, "home")
  readonly directory = path.join(this.home, "project")
  readonly #bin = path.join(this.root, "bin")
  readonly #runs = path.join(this.root, "runs")

  constructor() {
    // All that git needs of a repository. Writing it costs far less than running `git init`.
    for (const folder of ["objects", "refs"]) fs.mkdirSync(this.path(`.git/${folder}`), { recursive: true })
    this.write({ ".git/HEAD": "ref: refs/heads/main\n" })
  }

  path(name: string): string {
    return name.startsWith("~/") ? path.join(this.home, name.slice(2)) : path.resolve(this.directory, name)
  }

  write(files: Files, mode?: number): void {
    for (const [name, content] of Object.entries(files)) {
      const file = this.path(name)
      const asIs = typeof content === "string" || content instanceof Uint8Array
      fs.mkdirSync(path.dirname(file), { recursive: true })
      fs.writeFileSync(file, asIs ? content : JSON.stringify(content, null, 2), { mode })
    }
  }

  /** Each run appends the count of its words, then the words, all ended by NUL. */
  fake(programs: Record<string, string>): void {
    for (const [name, output] of Object.entries(programs)) {
      const record = `printf '%s\\0' "$(($# + 1))" ${quoted(name)} "$@" >> ${quoted(this.#runs)}`
      this.write({ [path.join(this.#bin, name)]: `#!/bin/sh\n${record}\nprintf %s ${quoted(output)}\n` }, 0o755)
    }
  }

  commands(): string[][] {
    const words = fs.existsSync(this.#runs) ? fs.readFileSync(this.#runs, "utf8").split("\0") : []
    const runs: string[][] = []
    while (words.length > 1) runs.push(words.splice(0, Number(words.shift())))
    return runs
  }

  /** Nothing of the caller's environment but `PATH` gets in, so neither do their config, data or keys. */
  environment(): Record<string, string | undefined> {
    return {
      HOME: this.home,
      USERPROFILE: this.home,
      PWD: this.directory,
      PATH: [this.#bin, process.env.PATH].join(path.delimiter),
      LANG: "C.UTF-8",
      SystemRoot: process.env.SystemRoot,
    }
  }

  remove(triesLeft = 20): void {
    try {
      fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
    } catch (error) {
      // A program that OpenCode started may still be writing, and Node's own retries do not empty a folder again.
      if ((error as NodeJS.ErrnoException).code !== "ENOTEMPTY" || triesLeft === 0) throw error
      this.remove(triesLeft - 1)
    }
  }
}
