import { notFound } from "../contract/not-found.ts"
import type { World } from "./world.ts"

export type Publish = (type: string, payload: object) => void

/** The sessions of a host, in the shape of its generation. */
export abstract class SessionStore<Session extends { info: { id: string; parentID?: string } }> {
  protected readonly all = new Map<string, Session>()
  protected readonly world: World
  protected readonly publish: Publish

  constructor(world: World, publish: Publish) {
    this.world = world
    this.publish = publish
  }

  /** Newest first. */
  list(): Session["info"][] {
    return Array.from(this.all.values(), ({ info }) => info).reverse()
  }

  get(id: string): Session {
    return this.all.get(id) ?? notFound("Session", id)
  }

  remove(sessionID: string): void {
    const { info } = this.get(sessionID)
    for (const child of this.list()) if (child.parentID === sessionID) this.remove(child.id)
    this.world.activity.interrupt(sessionID)
    this.all.delete(sessionID)
    this.publish("session.deleted", { sessionID, ...(this.world.as === "v1" && { info }) })
  }
}
