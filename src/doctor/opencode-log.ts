// OpenCode's log: lines of key=value, where a value with spaces is a JSON string.
import fs from "node:fs"
import path from "node:path"
import type { Generation } from "../contract/plugins.ts"
import type { Env } from "../load/options.ts"
import { opencodeFolder } from "../load/places.ts"
import { isFolder } from "../load/sources.ts"
import { isWithin } from "../platform/folders.ts"

export type LogLine = Record<string, string | undefined>

const FIELD = /(?<=^| )([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)/g
/** How much of the end of each log file is read. */
const TAIL_BYTES = 8 << 20
const START_MESSAGES: Record<Generation, string> = { v1: "creating instance", v2: "location services booted" }

export function parseLine(line: string): LogLine {
  const unquoted = (value: string): string => {
    try {
      return value.startsWith('"') ? JSON.parse(value) : value
    } catch {
      return value
    }
  }
  // Of a key that is given twice, the first is the line's own.
  return Object.fromEntries(
    Array.from(line.matchAll(FIELD), ([, key, value = ""]) => [key, unquoted(value)]).toReversed(),
  )
}

function tailOf(file: string): string {
  const descriptor = fs.openSync(file, "r")
  try {
    const { size } = fs.fstatSync(descriptor)
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES))
    fs.readSync(descriptor, tail, { position: size - tail.length })
    return tail.toString()
  } finally {
    fs.closeSync(descriptor)
  }
}

/** The warnings and errors since this OpenCode last started in the worktree, up to its start of another project. */
export function lastStartIn(host: Generation, worktree: string, env: Env): LogLine[] {
  const folder = path.join(opencodeFolder("data", env), "log")
  const files = isFolder(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(".log")) : []
  const lines = files
    .flatMap((name) => tailOf(path.join(folder, name)).split("\n"))
    .filter((line) => line.includes(START_MESSAGES[host]) || / level=(WARN|ERROR) /.test(line))
    .toSorted()
    .map(parseLine)
  const isStart = ({ message }: LogLine): boolean => message === START_MESSAGES[host]
  const isHere = ({ directory }: LogLine): boolean => directory !== undefined && isWithin(worktree, directory)
  const start = lines.findLastIndex((line) => isStart(line) && isHere(line))
  const since = start < 0 ? [] : lines.slice(start + 1).filter(({ run }) => run === lines[start]?.run)
  const next = since.findIndex(isStart)
  return next < 0 ? since : since.slice(0, next)
}
