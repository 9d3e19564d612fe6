// Runs an `{id, effect}` plugin on the promise `ctx`, by lifting each method into an effect.
import { format } from "node:util"
import type { Effect as EffectType, Logger } from "effect"
import { PROMISE_CONTEXT, REPORTER } from "../contract/dual.ts"
import type { V2Plugin } from "../contract/plugins.ts"
import type { LogLevel, Reporter } from "../contract/reporter.ts"
import type * as V2 from "../contract/v2.ts"
import { domainsOf, type Method } from "./context.ts"
import type { Command } from "./editors.ts"
import { effectFor, type EffectModule } from "./effect-module.ts"
import type { ToolContext, ToolDefinition, ToolEditor } from "./tool-editor.ts"

type AnyEffect = EffectType.Effect<unknown, unknown>
type Callback = (value: unknown) => unknown
interface Adapter extends EffectModule {
  run(effect: unknown, signal?: AbortSignal): Promise<unknown>
  lift(job: (signal: AbortSignal) => unknown): AnyEffect
}

/** The `execute` that a lifted one stands for, so that an update which leaves it alone keeps the original. */
const unlifted = new WeakMap<object, ToolDefinition["execute"]>()

function asEffect<Tool extends ToolDefinition>(tool: Tool, { run, lift }: Adapter): Tool {
  const execute = (input: unknown, context: ToolContext): AnyEffect => {
    const progress: ToolContext["progress"] = async (update) => void (await run(context.progress(update)))
    return lift((signal) => tool.execute(input, { ...context, signal, progress }))
  }
  unlifted.set(execute, tool.execute)
  return { ...tool, execute }
}

function asPromise(tool: ToolDefinition, { run, lift }: Adapter): ToolDefinition {
  const execute = async (input: unknown, { signal, ...context }: ToolContext): Promise<unknown> => {
    const progress = (update: Record<string, unknown>): AnyEffect => lift(() => context.progress(update))
    return run(tool.execute(input, { ...context, progress } as never), signal)
  }
  return { ...tool, execute: unlifted.get(tool.execute) ?? execute }
}

function effectToolEditor(editor: ToolEditor, adapter: Adapter): ToolEditor {
  return {
    ...editor,
    list: () => editor.list().map((tool) => asEffect(tool, adapter)),
    get(id) {
      const tool = editor.get(id)
      return tool && asEffect(tool, adapter)
    },
    add: (tool) => editor.add(asPromise(tool, adapter)),
    update: (id, change) =>
      editor.update(id, (tool) => {
        const edited = asEffect(tool, adapter)
        change(edited)
        Object.assign(tool, asPromise(edited, adapter))
      }),
  }
}

function effectEditor(domain: string, editor: unknown, adapter: Adapter): unknown {
  if (domain === "tool") return effectToolEditor(editor as ToolEditor, adapter)
  if (domain !== "command") return editor
  const { add } = editor as { add(command: Command): void }
  return {
    add: (command: Command) =>
      add({ ...command, execute: async (input) => void (await adapter.run(command.execute(input))) }),
  }
}

function effectMethod(ctx: V2.Context, path: string, adapter: Adapter): Method {
  const { Effect, Stream, run, lift } = adapter
  const names = path.split(".")
  const method = names.reduce((node, name) => node[name as never], ctx) as unknown as (...args: unknown[]) => unknown
  // A registration lasts as long as the scope that it was made in.
  const scoped = (...args: unknown[]): unknown =>
    Effect.acquireRelease(
      Effect.promise(async () => ({ dispose: lift(((await method(...args)) as V2.Registration).dispose) })),
      ({ dispose }) => Effect.orDie(dispose),
    )

  if (path === "rpc") return method
  if (path === "event.subscribe") {
    return (options: object) =>
      Stream.suspend(() => Stream.fromAsyncIterable(method(options) as AsyncIterable<unknown>, (error) => error))
  }
  if (path === "tool.list") {
    return () => lift(async () => ((await method()) as ToolDefinition[]).map((tool) => asEffect(tool, adapter)))
  }
  if (names.at(-1) === "hook") {
    return (name: string, callback: Callback, options?: object) =>
      scoped(name, (event: unknown) => run(callback(event)), options)
  }
  if (names.at(-1) === "transform") {
    return (callback: Callback) =>
      scoped((editor: unknown) => void callback(effectEditor(names[0] as string, editor, adapter)))
  }
  return (...args: unknown[]) => lift(() => method(...args))
}

const LEVELS: Record<string, LogLevel> = { Fatal: "error", Error: "error", Warn: "warn", Info: "info" }

/** On OpenCode 2, `Effect.log` writes to its log. Effect's own logger would paint over the TUI. */
function loggerFor(reporter: Reporter, { Cause, Logger }: EffectModule): Logger.Logger<unknown, void> {
  return Logger.make(({ logLevel, message, cause }) => {
    const parts = [message, cause.reasons.length > 0 ? Cause.pretty(cause) : []].flat()
    reporter.log(LEVELS[logLevel] ?? "debug", parts.map((part) => format(part)).join(" "))
  })
}

/** Starts the plugin, and returns its cleanup. */
export async function startEffectPlugin(
  effect: (ctx: object) => unknown,
  ctx: V2.Context,
  plugin: V2Plugin,
): Promise<V2.Cleanup> {
  const module = await effectFor(plugin)
  const { Effect, Exit, Logger, Scope } = module
  const scope = Scope.makeUnsafe()
  const loggers = new Set([loggerFor(Reflect.get(ctx, REPORTER), module)])
  const adapter: Adapter = {
    ...module,
    run: (job, signal) =>
      Effect.runPromise(Effect.provideService(Scope.provide(job as AnyEffect, scope), Logger.CurrentLoggers, loggers), {
        signal,
      }),
    lift: (job) => Effect.tryPromise({ try: async (signal) => job(signal), catch: (error) => error }),
  }
  const close = async (): Promise<void> => void (await adapter.run(Scope.close(scope, Exit.void)))
  const { app, location, options } = ctx
  const domains = domainsOf((path) => effectMethod(ctx, path, adapter))
  try {
    await adapter.run(effect({ app, location, options, ...domains, [PROMISE_CONTEXT]: ctx }))
  } catch (error) {
    await close()
    throw error
  }
  return close
}
