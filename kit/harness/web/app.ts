import type { ModelSelection } from '../lines/adapters.ts'
import { type DshPage, openPage } from '../page/page.ts'
import { type CommandResult, listCommands, runCommand, type SlashCommand } from './commands.ts'
import { listModels, type ModelList, selectModel } from './models.ts'
import { type Answerer, answerQuestions } from './questions.ts'
import { fetchFrom, type Server } from './server.ts'
import { readSettings, type SettingsSection, writeSettings } from './settings.ts'
import { rememberSecrets } from '../../secrets/redact.ts'

/** What a user of the web app does besides chatting. Only `page` needs a browser. */
export interface WebApp {
  /** With no `sessionId`, this and `command` use one session of their own. */
  commands(options?: { sessionId?: string }): Promise<SlashCommand[]>
  /** Runs a line such as `/tide Brest`. A command that fails is a result too. */
  command(line: string, options?: { sessionId?: string }): Promise<CommandResult>
  /** Every group of settings, by name. */
  settings(): Promise<Record<string, SettingsSection>>
  /** Sets these keys and leaves the others. Throws if DSH refuses a value. */
  setSettings(name: string, values: Record<string, unknown>): Promise<void>
  models(): Promise<ModelList>
  /** Chooses the model of a session's next turns. */
  selectModel(sessionId: string, selection: ModelSelection): Promise<void>
  /** Fetches a path such as `/status`, signed in. It follows no redirect. */
  fetch(path: string, init?: RequestInit): Promise<Response>
  /** From now on, answers each question that is put to the user. A later call replaces the answerer. */
  answer(answerer: Answerer): Promise<void>
  /** Opens the page in a browser, on a new session in the workspace. Throws if there is no browser. */
  page(): Promise<DshPage>
  /** @internal */
  readonly server: Server
}

export function webApp(server: Server): WebApp {
  const ownSession = `session-${crypto.randomUUID()}`
  const opened = async (sessionId = ownSession): Promise<string> => server.open(sessionId).then(() => sessionId)
  let answering: Promise<void> | undefined
  let current: Answerer
  return {
    commands: async (options) => listCommands(server, await opened(options?.sessionId)),
    command: async (line, options) => runCommand(server, await opened(options?.sessionId), line),
    settings: () => readSettings(server),
    setSettings(name, values) {
      rememberSecrets(values)
      return writeSettings(server, name, values)
    },
    models: () => listModels(server),
    selectModel: async (sessionId, selection) => selectModel(server, await opened(sessionId), selection),
    fetch: async (path, init) => fetchFrom(server, path, init),
    answer(answerer) {
      current = answerer
      return (answering ??= answerQuestions(server, (question) => current(question)))
    },
    page: () => openPage(server),
    server,
  }
}
