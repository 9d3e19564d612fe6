// The local page: the board, with the pets walking along its bottom.
import { mountBoard } from "./board/board.ts"
import { glimpseOf } from "./families.ts"
import { createParade } from "./parade.ts"

const parade = createParade((name) => turnTo(name), "open")
const turnTo = mountBoard((families) => parade.show(families.map(glimpseOf)))
document.body.className = "page"
document.body.append(parade.host)
