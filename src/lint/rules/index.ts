import type { Rule } from "../rule.ts"
import bridgeDifference from "./bridge-difference.ts"
import clientBody from "./client-body.ts"
import clientMethod from "./client-method.ts"
import configPath from "./config-path.ts"
import configRewrite from "./config-rewrite.ts"
import consoleOutput from "./console-output.ts"
import deadEvent from "./dead-event.ts"
import duplicatePlugin from "./duplicate-plugin.ts"
import escapedCommand from "./escaped-command.ts"
import eventAsHook from "./event-as-hook.ts"
import eventLocation from "./event-location.ts"
import eventThrows from "./event-throws.ts"
import exportedHelper from "./exported-helper.ts"
import gitInstall from "./git-install.ts"
import ignoredDefault from "./ignored-default.ts"
import missingContext from "./missing-context.ts"
import missingImport from "./missing-import.ts"
import noHooksReturned from "./no-hooks-returned.ts"
import nonFunctionExport from "./non-function-export.ts"
import packageEntry from "./package-entry.ts"
import permissionAsk from "./permission-ask.ts"
import pluginShape from "./plugin-shape.ts"
import recordSchema from "./record-schema.ts"
import replacedOutput from "./replaced-output.ts"
import returnedValue from "./returned-value.ts"
import shadowedExport from "./shadowed-export.ts"
import shellApi from "./shell-api.ts"
import shellInjection from "./shell-injection.ts"
import skippedFile from "./skipped-file.ts"
import startupHang from "./startup-hang.ts"
import straySetup from "./stray-setup.ts"
import syntax from "./syntax.ts"
import toolDescription from "./tool-description.ts"
import toolName from "./tool-name.ts"
import toolOverride from "./tool-override.ts"
import toolResult from "./tool-result.ts"
import twinConfig from "./twin-config.ts"
import unaskedTool from "./unasked-tool.ts"
import undeclaredImport from "./undeclared-import.ts"
import undefinedName from "./undefined-name.ts"
import unknownField from "./unknown-field.ts"
import unknownHook from "./unknown-hook.ts"
import unpinnedPlugin from "./unpinned-plugin.ts"
import wrongArgumentName from "./wrong-argument-name.ts"
import wrongToolName from "./wrong-tool-name.ts"

export const RULES: readonly Rule[] = [
  syntax,
  pluginShape,
  nonFunctionExport,
  exportedHelper,
  shadowedExport,
  noHooksReturned,
  startupHang,
  straySetup,
  unknownHook,
  eventAsHook,
  permissionAsk,
  replacedOutput,
  returnedValue,
  unknownField,
  wrongToolName,
  wrongArgumentName,
  deadEvent,
  eventLocation,
  eventThrows,
  missingContext,
  undefinedName,
  clientMethod,
  clientBody,
  shellApi,
  shellInjection,
  escapedCommand,
  consoleOutput,
  recordSchema,
  toolResult,
  ignoredDefault,
  toolName,
  toolOverride,
  toolDescription,
  unaskedTool,
  missingImport,
  undeclaredImport,
  packageEntry,
  gitInstall,
  skippedFile,
  configPath,
  duplicatePlugin,
  unpinnedPlugin,
  twinConfig,
  configRewrite,
  bridgeDifference,
]
