/// <reference types="chrome" />

// Written into each script by install/browser-files.ts.
declare const HUB: import("../protocol/link.ts").Address & { pass: string }
declare const PARADE_STYLE: string
declare const BOARD_STYLE: string
