import { bridgeRows } from "../bridges/rows.ts"
import type { Row } from "../measure.ts"

export default (): Promise<Row[]> => bridgeRows("v2")
