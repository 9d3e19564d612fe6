import type * as V1 from "../contract/v1.ts"
import { createReporter, type HostReporter } from "./reporter.ts"

/** Logs and toasts through OpenCode 1's client. No call is awaited: during a factory, that would hang OpenCode. */
export function reporterOnV1({ client }: V1.Input, service: string): HostReporter {
  const ignore = (): void => {}
  return createReporter({
    log: (level, message, extra) => void client.app.log({ body: { service, level, message, extra } }).catch(ignore),
    toast: (body) => void client.tui.showToast({ body }).catch(ignore),
  })
}
