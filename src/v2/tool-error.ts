/** OpenCode 2's `Tool.Error`. */
export class ToolError extends Error {
  readonly _tag = "Tool.Error"
  constructor(fields: { message: string; error?: unknown }) {
    super(fields.message)
    Object.assign(this, fields, { name: this._tag })
  }
}
