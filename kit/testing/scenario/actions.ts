// What each kind of turn does.
import type { Finding } from '../../diagnose/index.ts'
import type { Folder } from '../../harness/home/folder.ts'
import { type Run, sighted } from '../../harness/run.ts'
import type { Check } from '../../report/results.ts'
import { checkCommand } from '../expect/command.ts'
import type { Host } from './host.ts'
import type { Scenario, Turn } from './load.ts'
import { callRoute, checkSettings, setSettings, usePage } from './web-actions.ts'

/** Where a scenario's next turn takes place. An action moves it on. */
export interface Place {
  scenario: Scenario
  host: Host
  workspace: Folder
  warnings: Finding[]
  sessionId?: string
  /** The newest answer: the model's, or a command's text. */
  final?: string
  screenshot?: string
}

export type Stating = Pick<Turn, 'expect' | 'place'>

export interface Acted {
  run?: Run
  checks: Check[]
}

/** `stating` are those whose expectations are about this turn's own outcome. */
export async function act(turn: Turn, stating: Stating[], place: Place): Promise<Acted> {
  const { run, checks } = await carryOut(turn, stating, place)
  for (const one of stating.filter(({ expect }) => expect.settings))
    checks.push(...(await checkSettings(await place.host.web(), one)))
  return { run, checks }
}

async function carryOut(turn: Turn, stating: Stating[], place: Place): Promise<Acted> {
  const { action } = turn
  const { host } = place
  const session = { sessionId: place.sessionId, cwd: place.workspace.path }
  const moveOn = (run: Run, checks: Check[] = []): Acted => {
    Object.assign(place, { sessionId: run.sessionId, final: run.final })
    return { run, checks }
  }
  switch (action.kind) {
    case 'task': {
      const run = await host.run(action.text, session)
      place.warnings.push(...commandAsTask(action.text, run, () => turn.place('task')))
      return moveOn(run)
    }
    case 'command': {
      const run = await (await host.warm()).command(action.text, session)
      return moveOn(run, checkCommand(run, stating))
    }
    case 'waitFor':
      return moveOn(await (await host.warm()).waitFor(action.text, session))
    case 'settings':
      return { checks: await setSettings(await host.web(), action.groups, stating) }
    case 'route':
      return { checks: await callRoute(await host.web(), action.route, stating, place) }
    case 'page':
      return usePage(action.steps, turn, place)
  }
}

function commandAsTask(task: string, run: Run, place: () => string): Finding[] {
  const name = /^\s*\/(\S+)/.exec(task)?.[1]
  if (!name || !sighted(run, 'commands').some(({ names }) => names.includes(name))) return []
  const cause = `The task starts with the command /${name}, but a task goes to the model, so that command did not run.`
  return [{ code: 'command-as-task', cause, cure: 'To run it, write "command:" in place of "task:".', place: place() }]
}
