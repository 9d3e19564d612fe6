import { expect, test } from "vitest"
import { watchProjectEvents } from "../../src/portable/project-events.ts"
import { watchTurns } from "../../src/portable/turns.ts"

const HERE = { directory: "/here" }
const SESSIONS = {
  mine: { location: HERE, title: "Mine", parentID: "up" },
  theirs: { location: { directory: "/there" } },
}
const event = (type, sessionID, more = {}, location?) => ({ type, location, data: { sessionID, ...more } })

/** Plays events that no real host can be made to send in this order, and waits for the last. */
function play(events, watch) {
  return new Promise((done, failed) => {
    const get = async ({ sessionID }) => SESSIONS[sessionID] ?? Promise.reject(new Error("gone"))
    async function* subscribe() {
      yield* events
      done(undefined)
    }
    watch({ app: { name: "cli" }, location: HERE, session: { get }, event: { subscribe } }, failed)
  })
}

test("events are placed by their session, also after it is deleted or moved", async () => {
  const events = [
    event("session.execution.started", "theirs"),
    event("session.execution.started", "mine"),
    event("session.created", "brief", { location: HERE }),
    event("session.deleted", "brief"),
    event("session.deleted", "unknown"),
    event("session.moved", "mine", { location: { directory: "/there" } }, HERE),
    event("session.execution.succeeded", "mine"),
    event("config.updated", undefined, {}, { directory: "/there" }),
    event("installation.updated", undefined),
  ]
  const heard: number[] = []
  await play(events, (ctx, onError) =>
    watchProjectEvents(ctx, { onError, onEvent: (it) => void heard.push(events.indexOf(it)) }),
  )
  expect(heard).toEqual([1, 2, 3, 5, 8])
})

test("each change in a turn is told once, with the session's title and parent", async () => {
  const asked = event("permission.asked", "mine", { id: "p", action: "shell", resources: ["ls"] })
  const failed = event("session.execution.failed", "mine", { error: { message: "boom" } })
  const succeeded = event("session.execution.succeeded", "mine")
  const turns: unknown[] = []
  await play([asked, asked, failed, succeeded, event("session.execution.started", "mine"), succeeded], (ctx, onError) =>
    watchTurns(ctx, (turn) => void turns.push(turn), onError),
  )
  expect(turns).toMatchObject([
    { state: "permission", detail: "shell ls", requestID: "p", title: "Mine", parentID: "up" },
    { state: "failed", detail: "boom" },
    { state: "started" },
    { state: "finished" },
  ])
})
