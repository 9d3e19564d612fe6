/** Source, names and messages are other people's text, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replaceAll("\t", " ").replace(/[^ -~\u00A0-\u2029\u202F-\u2065\u206A-\uFFFF]/g, "\uFFFD")
}
