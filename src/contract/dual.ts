// Registered symbols, because a dual plugin carries its own bundled copy of plugspan.

/** On a definition whose `effect` only runs its `setup`, so that a runtime without Effect can call that directly. */
export const WRAPS_SETUP = Symbol.for("plugspan.wrapsSetup")

/** On the `ctx` of an `{ id, effect }` plugin: the promise `ctx` that the helpers work with. */
export const PROMISE_CONTEXT = Symbol.for("plugspan.promiseContext")

/** On an OpenCode 2 `ctx`: the `Reporter` behind `log` and `toast`. */
export const REPORTER = Symbol.for("plugspan.reporter")
