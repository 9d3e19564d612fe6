export { default } from "#server"
