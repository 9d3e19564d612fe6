import { readFileSync } from "node:fs"

export const ROUNDS = ["round-1", "round-2", "round-3", "round-4", "round-5"]

export interface Labelled {
  command: string
  verdict: string
}

/** The commands of a file in fixtures/, with `home` in place of /home/dev. */
export function labelledCommands(name: string, home: string): Labelled[] {
  const text = readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8").replaceAll("/home/dev", home)
  return text
    .split(/^## /m)
    .slice(1)
    .flatMap((section) => {
      const [heading = "", ...lines] = section.trimEnd().split("\n")
      return lines.map((line) => ({ command: line.replaceAll("⏎", "\n"), verdict: heading.slice(0, "block".length) }))
    })
}
