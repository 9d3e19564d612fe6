/** Takes a text in chunks, and gives it back in whole lines. */
export class LineSplitter {
  /** The start of a line whose end has not come yet. */
  unfinished = ""

  take(chunk: string): string[] {
    const [first = "", ...rest] = chunk.split("\n")
    const lines = [this.unfinished + first, ...rest]
    this.unfinished = lines.pop() ?? ""
    return lines.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line))
  }
}
