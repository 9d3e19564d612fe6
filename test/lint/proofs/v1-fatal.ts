import { expect } from "vitest"
import { type TestHost } from "../../support/hosts.ts"
import { type Proof, starts, v1Tool, proof } from "./builders.ts"

const failsEveryTurn = async (host: TestHost) => expect((await host.turn("hi")).error).toMatch(/answered 500/)

/** These take OpenCode 1 down, so each has a start to itself. */
export const FATAL_ON_V1: Proof[] = [
  proof(
    "record-schema",
    "one argument fails every prompt",
    v1Tool("one-record", "async () => ''", "a: tool.schema.record(tool.schema.string())"),
    failsEveryTurn,
  ),
  proof(
    "exported-helper",
    "a helper that returns null is fatal",
    `${starts("null")}export const find = () => null`,
    failsEveryTurn,
  ),
  proof(
    "no-hooks-returned",
    "a factory that returns nothing is fatal",
    "export const P = async ({ client }) => {}",
    failsEveryTurn,
  ),
]
