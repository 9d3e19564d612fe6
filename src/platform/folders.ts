import path from "node:path"

/** The folder and those above it, nearest first. */
export function upwards(start: string, stop?: string): string[] {
  const parent = path.dirname(start)
  return start === stop || parent === start ? [start] : [start, ...upwards(parent, stop)]
}
