import path from "node:path"

/** `path.relative`, which is slow enough to show in a long report, for the usual file within the folder. */
export function relative(cwd: string, file: string): string {
  return file.startsWith(cwd + path.sep) ? file.slice(cwd.length + 1) : path.relative(cwd, file)
}
