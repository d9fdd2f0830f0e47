import type { Run } from 'dsh-kit'
import { historyText } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import { commandTrial as trial } from '../commands/boot.ts'

const source = 'packages/interaction/permission-presets/README.md'

const settings = ({ events }: Pick<Run, 'events'>): string[] =>
  events.flatMap(({ type, data }) =>
    ['permission/preset', 'sandbox/mode', 'approval/policy'].includes(type)
      ? (data.preset ?? data.mode ?? data.policy)
      : [],
  )

export default [
  trial({
    id: 'policy/preset-sets-both',
    claim:
      'A session starts with its preset, sandbox mode and approval policy in its log, and `/permission` logs those that change.',
    source,
    given: { first: 'danger-full-access' },
    async act(desk, { first }) {
      await desk.turn()
      const start = settings({
        events: desk.dsh.sessions().find(({ header }) => header.id === desk.sessionId)?.events ?? [],
      })
      const changes = []
      for (const preset of [first, 'read-only', 'read-only', 'workspace-write'])
        changes.push(settings(await desk.command(`/permission ${preset}`)))
      return { start, changes }
    },
    expected: {
      start: ['workspace-write', 'workspace-write', 'ask'],
      changes: [
        ['danger-full-access', 'danger-full-access', 'never'],
        ['read-only', 'read-only', 'ask'],
        [],
        ['workspace-write', 'workspace-write'],
      ],
    },
    control: { why: 'Full access is never chosen.', given: { first: 'workspace-write' }, mustFail: ['changes'] },
  }),

  trial({
    id: 'policy/preset-survives-reopening',
    claim: 'A session that was made read-only is still so when it is reopened, and `/permission` says so.',
    source,
    given: { preset: 'read-only' },
    async act(desk, { preset }) {
      await desk.command(`/permission ${preset}`)
      await desk.turn()
      await desk.reopen()
      await desk.turn(call('write', { file_path: 'a', content: '' }))
      const { final } = await desk.command('/permission')
      return { written: desk.read('a') !== undefined, named: final.match(/\w+(?:-\w+)+/g) }
    },
    expected: { written: false, named: ['read-only', 'read-only', 'workspace-write', 'danger-full-access'] },
    control: { why: 'The preset allows writes.', given: { preset: 'workspace-write' }, mustFail: ['written', 'named'] },
  }),

  trial({
    id: 'policy/preset-change-is-told',
    claim: 'The model is told each time that `/permission` changes the approval policy, and only then.',
    source,
    given: { presets: ['read-only', 'danger-full-access', 'workspace-write'] },
    async act(desk, { presets }) {
      for (const preset of presets) await desk.command(`/permission ${preset}`)
      return { told: historyText((await desk.turn()).requests[0])?.match(/"\w+" to "\w+"/g) }
    },
    expected: { told: ['"ask" to "never"', '"never" to "ask"'] },
    control: { why: 'Only the sandbox changes.', given: { presets: ['read-only'] }, mustFail: ['told'] },
  }),
]
