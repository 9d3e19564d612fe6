import { causeOf, type Reporter } from "../../contract/reporter.ts"

const LONGEST_BACKLOG = 8 << 20

/** Holds the lines that cannot be written, such as on a full disk, and tries again with each later one. */
export class Backlog {
  readonly #append: (line: string) => void
  readonly #report: (cause: string) => void
  readonly #lines: string[] = []
  #length = 0
  #dropped = 0
  #failing = false

  constructor(append: (line: string) => void, reporter: Reporter, folder: string) {
    this.#append = append
    this.#report = (cause) => reporter.problem({ subject: `The audit log in ${folder}`, cause })
  }

  write(line: string): void {
    this.flush()
    if (this.#failing && this.#length + line.length > LONGEST_BACKLOG) return void this.#dropped++
    this.#lines.push(line)
    this.#length += line.length
    if (!this.#failing) this.flush()
  }

  flush(): void {
    try {
      for (let line = this.#lines[0]; line !== undefined; line = this.#lines[0]) {
        this.#append(line)
        this.#lines.shift()
        this.#length -= line.length
      }
      this.#failing = false
      this.#reportLost(this.#dropped)
    } catch (error) {
      if (!this.#failing)
        this.#report(`It cannot be written: ${causeOf(error)}. Calls go on, and are logged once it can.`)
      this.#failing = true
    }
  }

  close(): void {
    this.flush()
    this.#reportLost(this.#dropped + this.#lines.length)
  }

  #reportLost(count: number): void {
    if (count > 0) this.#report(`It lacks ${count} of the calls made while it could not be written.`)
    this.#dropped = 0
  }
}
