// What OpenCode 2's TUI loads: it shows the toasts that the server part sends.
import type { Context } from "@opencode/plugin/tui/context"
import { TOAST_CHANNEL, type SentToast } from "./portable/toast-channel.ts"

function setup(ctx: Context): () => void {
  const channel = ctx.client.rpc(TOAST_CHANNEL)
  const here = (): { directory: string } => ctx.location ?? ctx.data.location.default()
  // A toast sent while the TUI starts can arrive both ways.
  let shownAtStart: Set<string> | undefined = new Set()
  function show({ id, ...toast }: SentToast): void {
    if (!shownAtStart?.has(id)) ctx.ui.toast.show(toast)
    shownAtStart?.add(id)
  }
  const stop = channel.events.on("toast", ({ data, location }) => {
    if (location.directory === here().directory) show(data as unknown as SentToast)
  })
  void channel
    .missed({}, { location: here() })
    .then((toasts) => (toasts as SentToast[]).forEach(show))
    // The channel opens with the first toast, so a failure means that none was missed.
    .catch(() => {})
    .finally(() => (shownAtStart = undefined))
  return stop
}

// OpenCode 1's TUI wants `tui`. Its toasts need no help.
export default { id: "plugspan", setup, tui: async (): Promise<void> => {} }
