import os from "node:os"
import path from "node:path"
import type { Env } from "./programs.ts"

const XDG = { config: ".config", cache: ".cache", data: ".local/share", state: ".local/state" }

export type UserFolder = keyof typeof XDG

export const homeOf = (env: Env): string => (process.platform === "win32" ? env.USERPROFILE : env.HOME) || os.homedir()

/** The user's folder of that kind. Like OpenCode, it follows the XDG layout on every platform. */
export function userFolder(kind: UserFolder, env: Env = process.env): string {
  return env[`XDG_${kind.toUpperCase()}_HOME`] || path.join(homeOf(env), XDG[kind])
}

/** The folder and those above it, nearest first. */
export function upwards(start: string, stop?: string): string[] {
  const parent = path.dirname(start)
  return start === stop || parent === start ? [start] : [start, ...upwards(parent, stop)]
}

/** Whether the path is the folder or lies in it. Both are absolute, and links are not followed. */
export const isWithin = (folder: string, file: string): boolean => file === folder || file.startsWith(folder + path.sep)
