import type { Pet, Session, State } from "../protocol/messages.ts"
import type { Glimpse } from "./figure.ts"

export interface Member {
  session: Session
  pet: Pet
}

/** A session with the subagents below it, at any depth. It has one pet, which speaks for them all. */
export interface Family extends Member {
  subagents: Member[]
  state: State
}

/** A subagent whose parent is unknown, or that is its own ancestor, heads a family. */
function headOf(member: Member, members: ReadonlyMap<string, Member>): Member {
  const seen = new Set<Member>()
  for (let head = member; !seen.has(head);) {
    seen.add(head)
    const parent = members.get(head.session.parentID ?? "")
    if (!parent) return head
    head = parent
  }
  return member
}

export function familiesOf(members: ReadonlyMap<string, Member>): Family[] {
  const families = new Map<Member, Family>()
  for (const member of members.values()) {
    const head = headOf(member, members)
    const family = families.get(head) ?? { ...head, subagents: [], state: "done" }
    families.set(head, family)
    if (member !== head) family.subagents.push(member)
    if (family.state !== "waiting" && member.session.state !== "done") family.state = member.session.state
  }
  return [...families.values()]
}

export function glimpseOf({ pet, state }: Family): Glimpse {
  return { ...pet, state }
}
