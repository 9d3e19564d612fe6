export interface Rule {
  /** `family.name`. Settings can name either the rule or its family. */
  id: string
  /** Completes "It …". */
  why: string
  instead: string
  /** The command patterns that break the rule. Rules about paths and queries are applied by the programs instead. */
  commands?: string[]
}

export const LEAVE_TO_USER = "If it is really wanted, give the user the command to run."
