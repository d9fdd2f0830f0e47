// Sessions that an earlier process has left, through the API with methods such as `session.list`.
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { type OldHeader, OldLog } from '../session/old-log.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'

const source = 'packages/host/apiproxy/README.md'
const needs = ['web' as const, 'web-api-proxy' as const]

/** Stores a session in the trial's folder, as an earlier process would have left it. */
function stored(client: Client, name: string, log: OldLog, header: Partial<OldHeader> = {}): Client {
  const other = client.neighbour(name)
  log.store(client.dsh, { id: other.sessionId, cwd: client.folder, ...header })
  return other
}

function childLog(descriptor: object): OldLog {
  const log = new OldLog()
  log.log('subagent/descriptor', { version: 2, provider: 'spawn', ...descriptor })
  return log.task('Scout.').answer('Land.')
}

export default [
  trial({
    id: 'web/stored-sessions',
    claim:
      'Every stored session is listed, with whether it is blank and when it was last prompted. Its id is refused with another folder or preset, and for a subagent.',
    source,
    needs,
    given: { agentPreset: 'standard' },
    async act(client, { agentPreset }) {
      const cwd = client.folder
      const spoken = stored(client, 'spoken', new OldLog().task('One.').hint('Two.').answer('Three.'), {
        agentPreset: 'minimal',
      })
      const child = stored(client, 'child', childLog({ mode: 'one-shot' }), {
        origin: 'subagent',
        parentSession: 'gone',
      })
      // They are read in batches of 16.
      const blanks = Array.from({ length: 16 }, (_, at) =>
        new OldLog().store(client.dsh, { id: `blank-${at}`, cwd, createdAt: 5 }),
      )
      const listed: Data[] = (await client.list()).filter((one) => one.cwd === cwd && !one.origin)
      // Each later listing would read them again.
      for (const path of blanks) rmSync(dirname(path), { recursive: true })
      return {
        listed: listed.map((one) => `${one.updatedAt} ${one.blank} ${one.running} ${one.agentPreset}`),
        refused: [
          await codeOf(spoken.open({ cwd: `${cwd}/other` })),
          await codeOf(spoken.open({ cwd, agentPreset })),
          await codeOf(child.open({ cwd })),
          await codeOf(child.prompt('Word one.')),
        ],
        reopened: (await spoken.session<Data>('create', { cwd })).agentPreset,
      }
    },
    expected: {
      listed: ['1002 false false minimal', ...Array(16).fill('5 true false undefined')],
      refused: ['session-conflict', 'agent-preset-conflict', 'agent-busy', 'agent-busy'],
      reopened: 'minimal',
    },
    control: { why: 'The preset is its own.', given: { agentPreset: 'minimal' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'web/stored-children',
    claim:
      "A session's subagents are listed oldest first, without its forks, and one with a damaged record as such. A child's history tells how long it has worked.",
    source,
    needs,
    given: { flaw: { teapot: 1 } as object },
    async act(client, { flaw }) {
      const parentSessionId = client.sessionId
      const as = (createdAt: number): Partial<OldHeader> => ({
        origin: 'subagent',
        parentSession: parentSessionId,
        createdAt,
      })
      stored(client, 'a', childLog({ mode: 'one-shot', ...flaw }), as(3))
      const scout = stored(
        client,
        'b',
        childLog({ mode: 'continuable', label: 'Scout' }).task('More.').answer('Sea.'),
        as(2),
      )
      stored(client, 'c', childLog({ mode: 'one-shot', label: 'Once' }), as(1))
      stored(client, 'fork', new OldLog().task('One.').answer('Two.'), { parentSession: parentSessionId })
      const { entries, parentAvailable } = await client.ask<Data>(['subagent.list', { parentSessionId }])
      const address = { parentSessionId, childSessionId: scout.sessionId, mode: 'continuable' }
      const { projections } = await client.ask<Data>(['subagent.history', address])
      return {
        entries: entries.map((one: Data) => [one.id.at(-1), one.mode, one.label, one.activity ?? one.reason].join()),
        timing: projections.values.subagentTiming,
        refused: [
          await codeOf(client.ask(['subagent.history', { ...address, mode: 'one-shot' }])),
          await codeOf(client.ask(['subagent.prompt', { ...address, content: [] }])),
          parentAvailable,
        ],
      }
    },
    expected: {
      entries: ['c,one-shot,Once,inactive', 'b,continuable,Scout,inactive', 'a,,,corrupt'],
      timing: { settledMs: 25 },
      refused: ['subagent-not-found', 'subagent-parent-unavailable', false],
    },
    control: { why: 'No record is damaged.', given: { flaw: {} }, mustFail: ['entries'] },
  }),

  trial({
    id: 'web/provider-gone',
    claim:
      'A stored session keeps the model of its last request. If nothing serves that provider, the page is told, and a prompt is refused until another model is chosen.',
    source,
    needs,
    given: { provider: 'gone' },
    async act(client, { provider }) {
      const header = { id: client.sessionId, cwd: client.folder, agentPreset: 'minimal' }
      const log = new OldLog().task('One.').answer('Two.')
      log.store(client.dsh, header, (lines) => lines.replaceAll('deepseek-official', provider))
      const { current, routable } = await client.session<Data>('models')
      const answers = [await codeOf(client.prompt('Word one.'))]
      await client.session('selectModel', client.line.adapters[client.line.stockWire].selection)
      answers.push(await codeOf(client.say('Word two.')))
      return { shown: [current.provider, routable], answers }
    },
    expected: { shown: ['gone', false], answers: ['model-unavailable', 'ok'] },
    control: {
      why: 'The provider is there.',
      given: { provider: 'deepseek-official' },
      mustFail: ['shown', 'answers'],
    },
  }),
]
