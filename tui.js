export { default } from "#tui"
