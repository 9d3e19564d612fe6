import { dualFromV2 } from "plugspan"

export default dualFromV2({
  id: "plugin-name",
  async setup(ctx) {
    await ctx.tool.transform((tools) =>
      tools.add({
        name: "count-words",
        description: "Counts the words in a text. Use it when an exact length matters.",
        input: {
          type: "object",
          properties: { text: { type: "string", description: "The text to count" } },
          required: ["text"],
        },
        // Without this, OpenCode 2 offers the tool only inside its `execute` tool.
        options: { codemode: false },
        async execute(input) {
          const { text } = input as { text: string }
          return { content: `${text.match(/\S+/g)?.length ?? 0} words` }
        },
      }),
    )
  },
})
