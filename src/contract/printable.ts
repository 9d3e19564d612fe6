/** Source, names and messages are other people's text, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, (character) => (character === "\t" ? " " : "\uFFFD"))
}
