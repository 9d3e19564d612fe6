import { SAME_EVENTS } from "../../../contract/same-events.ts"
import { permissionRequestToV1 } from "../../../translate/permission-requests.ts"
import { questionToV1, type Form } from "../../../translate/questions.ts"
import type { Bridge } from "../bridge.ts"
import type { EventTable } from "./table.ts"

export function otherEvents({ publish }: Bridge): EventTable {
  const passOn = ({ type, data }: { type: string; data: object }): void => publish(type, data)
  return {
    ...Object.fromEntries(SAME_EVENTS.map((type) => [type, passOn])),
    "permission.asked": ({ data }) => publish("permission.asked", permissionRequestToV1(data)),
    "form.created": ({ data }) => publish("question.asked", questionToV1(data.form as Form)),
    "form.replied": ({ data: { id, sessionID, answer } }) =>
      publish("question.replied", {
        sessionID,
        requestID: id,
        answers: Object.values(answer).map((chosen) => [chosen].flat()),
      }),
    "form.cancelled": ({ data: { id, sessionID } }) => publish("question.rejected", { sessionID, requestID: id }),
  }
}
