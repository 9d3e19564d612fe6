import type { Shell } from "../shell/shell.ts"

export type Input = Record<string, unknown>

export const textOf = (value: unknown): string => (typeof value === "string" ? value : "")

export const pathOf = (shell: Shell, value: unknown): string =>
  textOf(value)
    .replace(/^file:\/\//, "")
    .replace(/^~(?=\/|$)/, () => shell.homeOf(""))

export const inFolder = (shell: Shell, folder: unknown): Shell =>
  shell.fork({ cwd: shell.resolve(pathOf(shell, folder)) })
