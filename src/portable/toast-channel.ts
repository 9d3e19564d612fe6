import { causeOf, type Reporter, type Toast } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"

export type SentToast = Toast & { id: string }

/** How the server part hands toasts to the TUI part. `missed` returns those that a starting TUI did not hear. */
export const TOAST_CHANNEL = {
  id: "plugspan",
  methods: { missed: { input: { type: "object" }, output: { type: "array" } } },
  events: { toast: { schema: { type: "object" } } },
} as const

const MISSED_TOASTS = 10
const MISSED_MS = 30_000

/** Opens the channel at the first toast. */
export function toastSender(connect: () => Promise<V2.Context>, log: Reporter["log"]): Reporter["toast"] {
  let recent: { toast: SentToast; at: number }[] = []
  const missed = async (): Promise<SentToast[]> =>
    recent.splice(0).flatMap(({ toast, at }) => (Date.now() - at < MISSED_MS ? [toast] : []))
  let opening: Promise<{ events: { emit(name: "toast", toast: never): Promise<void> } }> | undefined

  return (shown) => {
    const toast: SentToast = JSON.parse(JSON.stringify({ ...shown, id: crypto.randomUUID() }))
    recent = [...recent, { toast, at: Date.now() }].slice(-MISSED_TOASTS)
    opening ??= connect().then((ctx) => ctx.rpc.register(TOAST_CHANNEL, { missed }))
    opening
      .then(({ events }) => events.emit("toast", toast as never))
      .catch((error) => log("warn", `plugspan: a toast was not sent: ${causeOf(error)}: ${toast.message}`))
  }
}
