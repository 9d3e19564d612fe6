export type LogLevel = "debug" | "info" | "warn" | "error"

export interface Toast {
  title?: string
  message: string
  variant: "info" | "success" | "warning" | "error"
  duration?: number
}

/** Something that did not load or run, and why. */
export interface Problem {
  /** The plugin or file at fault, as its user knows it. */
  subject: string
  cause: string
}

/** How code reaches the user on any host. No method throws or makes its caller wait. */
export interface Reporter {
  log(level: LogLevel, message: string, extra?: Record<string, unknown>): void
  toast(toast: Toast): void
  /** Logs the problem, and shows it once, in one toast with those reported around the same time. */
  problem(problem: Problem): void
}

export function causeOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message
  return typeof message === "string" && message ? message : String(error)
}
