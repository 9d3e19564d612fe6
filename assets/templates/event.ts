import { dualFromV2, log, onTurn, toast } from "plugspan"

export default dualFromV2({
  id: "plugin-name",
  setup(ctx) {
    // onTurn hears this project's sessions only. A session with a parent is a subagent's.
    onTurn(ctx, ({ state, parentID, title = "A session", detail }) => {
      if (parentID) return
      if (state === "finished") log(ctx, "info", `plugin-name: ${title} finished`)
      if (state === "failed") toast(ctx, { variant: "error", message: `${title} failed: ${detail}` })
    })
  },
})
