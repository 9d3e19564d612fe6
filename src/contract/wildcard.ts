/** Matches as OpenCode's rules and policies do: `*` is any text and `?` any one character. */
export function matchesWildcard(text: string, pattern: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*")
  return new RegExp(`^${source}$`, "s").test(text)
}
