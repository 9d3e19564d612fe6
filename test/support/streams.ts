const sse = (frames: object[]) =>
  frames.map((frame: any) => `${frame.type ? `event: ${frame.type}\n` : ""}data: ${JSON.stringify(frame)}\n\n`).join("")

/** For each AI SDK package, the response that streams a text in these pieces. */
export const STREAMS: Record<string, (pieces: string[]) => string> = {
  "openai-compatible": (pieces) =>
    sse([
      ...pieces.map((content) => ({ choices: [{ index: 0, delta: { content } }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
    ]) + "data: [DONE]\n\n",
  anthropic: (pieces) =>
    sse([
      {
        type: "message_start",
        message: { id: "m", model: "m", role: "assistant", usage: { input_tokens: 1, output_tokens: 0 } },
      },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ...pieces.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ]),
  google: (pieces) =>
    sse(
      pieces.map((text, at) => ({
        candidates: [
          { content: { role: "model", parts: [{ text }] }, ...(at === pieces.length - 1 && { finishReason: "STOP" }) },
        ],
      })),
    ),
  openai(pieces) {
    const where = { item_id: "msg_1", output_index: 0, content_index: 0 }
    const part = { type: "output_text", text: pieces.join(""), annotations: [] }
    const item = { type: "message", id: "msg_1", role: "assistant", content: [part] }
    return sse([
      { type: "response.created", response: { id: "r", created_at: 1, model: "m" } },
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      ...pieces.map((delta) => ({ type: "response.output_text.delta", ...where, delta })),
      { type: "response.output_text.done", ...where, text: part.text },
      { type: "response.content_part.done", ...where, part },
      { type: "response.output_item.done", output_index: 0, item },
      {
        type: "response.completed",
        response: { id: "r", output: [item], usage: { input_tokens: 1, output_tokens: 1 } },
      },
    ])
  },
}
