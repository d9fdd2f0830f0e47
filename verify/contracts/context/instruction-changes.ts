import { mkdirSync, rmSync } from 'node:fs'
import { call } from '../../support/trials/desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial as trial, ofTokens } from './boot.ts'
import { addedBy, changesIn, project, rulesIn } from './rules.ts'

const source = 'packages/context/agent-instructions/README.md'

export default [
  trial({
    id: 'context/instructions-follow-edits',
    claim:
      'In the next turn the model is told of an instruction file that was changed, added or removed, and of none that was only saved again.',
    source,
    given: { edited: 'RULE two' },
    async act(desk, { edited }) {
      await project(desk, { 'AGENTS.md': 'RULE one' })
      const edits = [
        () => {},
        () => desk.write({ 'AGENTS.md': 'RULE one' }),
        () => desk.write({ 'AGENTS.md': edited }),
        () => desk.write({ 'CLAUDE.local.md': 'RULE three' }),
        () => rmSync(desk.at('AGENTS.md')),
        () => {},
      ]
      const turns = await inTurn(edits, (edit) => (edit(), desk.turn()))
      return {
        changes: turns.map(changesIn),
        rules: turns.map(rulesIn),
        worded: turns.map(
          (run) =>
            /(Updated|Additional) instructions|Instructions (from|removed)/.exec(addedBy(run)[0]?.text ?? '')?.[0],
        ),
      }
    },
    expected: {
      changes: [['set AGENTS.md'], [], ['replace AGENTS.md'], ['set CLAUDE.local.md'], ['remove AGENTS.md'], []],
      rules: [['one'], [], ['two'], ['three'], [], []],
      worded: [
        'Instructions from',
        undefined,
        'Updated instructions',
        'Additional instructions',
        'Instructions removed',
        undefined,
      ],
    },
    control: {
      why: 'The edit changes nothing.',
      given: { edited: 'RULE one' },
      mustFail: ['changes', 'rules', 'worded'],
    },
  }),

  trial({
    id: 'context/instructions-on-touch',
    claim:
      'A `write` or `edit` brings the instructions of each folder on the way to its file; a failed call or a file outside brings none.',
    source,
    given: { missing: 'failed/nothing' },
    async act(desk, { missing }) {
      const folders = ['a', 'a/b', 'a/b/below', 'edited', 'failed']
      await project(
        desk,
        Object.fromEntries(folders.map((path) => [`${path}/AGENTS.md`, `RULE ${path.split('/').at(-1)}`])),
      )
      desk.write({ 'edited/file': 'old', 'failed/file': '' })
      const outside = desk.another('outside')
      outside.write({ 'AGENTS.md': 'RULE outside', file: '' })
      const calls = [
        call('write', { file_path: 'a/b/file', content: '' }),
        call('edit', { file_path: desk.at('edited/file'), old_string: 'old', new_string: 'new' }),
        call('read', { file_path: missing }),
        call('read', { file_path: outside.at('file') }),
      ]
      return { rules: await inTurn(calls, async (one) => rulesIn(await desk.turn(one))) }
    },
    expected: { rules: [['a', 'b'], ['edited'], [], []] },
    control: { why: 'The read succeeds.', given: { missing: 'failed/file' }, mustFail: ['rules'] },
  }),

  trial({
    id: 'context/instructions-outlive-compaction',
    claim:
      'Instructions that a compaction took out of the history are sent again. A reopened session gets only what changed meanwhile.',
    source,
    given: { command: '/compact' },
    async act(desk, { command }) {
      await project(desk, { 'AGENTS.md': 'RULE one', 'CLAUDE.md': 'RULE two' })
      await desk.mount('compaction-basic')
      await desk.mount('command-compact')
      await desk.run(ofTokens(2000))
      await desk.command(command)
      const compacted = rulesIn(await desk.turn())
      desk.write({ 'CLAUDE.md': 'RULE three' })
      await desk.reopen()
      return { compacted, reopened: rulesIn(await desk.turn()) }
    },
    expected: { compacted: ['one', 'two'], reopened: ['three'] },
    control: { why: 'Nothing is compacted.', given: { command: '/compact not' }, mustFail: ['compacted'] },
  }),

  trial({
    id: 'context/instructions-truncated',
    claim:
      'One instruction file that is over the budget is cut between characters, so that the whole message fills 65,536 bytes and says so.',
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await project(desk, { 'AGENTS.md': `RULE start ${'海'.repeat(30_000)} RULE end` }, config)
      const run = await desk.turn()
      const text = addedBy(run)[0]?.text ?? ''
      const spare = 65_536 - Buffer.byteLength(text)
      return {
        rules: rulesIn(run),
        fills: spare >= 0 && spare < 3,
        end: text.slice(-20),
        told: /truncated \S+ from \d+/.exec(text)?.[0],
      }
    },
    expected: { rules: ['start'], fills: true, end: '海\n</system-reminder>', told: 'truncated AGENTS.md from 90020' },
    control: {
      why: 'The budget is larger.',
      given: { config: { maxBytes: 99_000 } },
      mustFail: ['rules', 'fills', 'told'],
    },
  }),

  trial({
    id: 'context/instructions-source-limit',
    claim:
      'An instruction file of over 1 MiB is skipped, as is a folder of that name, and the other files still arrive.',
    source,
    given: { bytes: 1024 * 1024 + 1 },
    async act(desk, { bytes }) {
      await project(desk, { 'AGENTS.md': 'RULE small', 'AGENTS.local.md': 'RULE huge '.padEnd(bytes, 'x') })
      mkdirSync(desk.at('CLAUDE.md'))
      const fitting = desk.another('fitting')
      fitting.write({ '.git/HEAD': '', 'AGENTS.md': 'RULE large '.padEnd(1024 * 1024, 'x') })
      return { over: rulesIn(await desk.turn()), at: rulesIn(await fitting.turn()) }
    },
    expected: { over: ['small'], at: ['large'] },
    control: { why: 'The file is one byte smaller.', given: { bytes: 1024 * 1024 }, mustFail: ['over'] },
  }),

  trial({
    id: 'context/instructions-config',
    claim:
      'The names of instruction files and the mark of a root can be set; a name with a folder is ignored, and a budget of 0 sends nothing.',
    source,
    given: { marker: '.root' },
    async act(desk, { marker }) {
      const inner = desk.another('tree/inner')
      const names = { instructionFileCandidates: ['RULES.md', 'sub/RULES.md'], localInstructionFileCandidates: [] }
      inner.write({
        '../.root': '',
        '../RULES.md': 'RULE root',
        'RULES.md': 'RULE own',
        'sub/RULES.md': 'RULE sub',
        'AGENTS.md': 'RULE usual',
        'AGENTS.local.md': 'RULE local',
      })
      await project(desk, { 'AGENTS.md': 'RULE usual' }, { maxBytes: 0 })
      const none = rulesIn(await desk.turn())
      await desk.mount('agent-instructions', { ...names, projectRootMarkers: [marker] })
      const run = await desk.warm.run('Go.', { cwd: inner.name })
      return { none, rules: rulesIn(run) }
    },
    expected: { none: [], rules: ['root', 'own'] },
    control: { why: 'The mark is another.', given: { marker: '.no-such-mark' }, mustFail: ['rules'] },
  }),

  trial({
    id: 'context/instructions-twin-files',
    claim:
      'Two instruction files of a folder that differ only in outer space count once, until they differ; in two folders they count twice.',
    source,
    given: { twin: '\nRULE same\n\n' },
    async act(desk, { twin }) {
      await project(desk, {
        'AGENTS.md': 'RULE same',
        'CLAUDE.md': twin,
        'sub/AGENTS.md': 'RULE same',
        'sub/CLAUDE.md': twin,
        'sub/file': '',
      })
      const first = changesIn(await desk.turn(call('read', { file_path: 'sub/file' })))
      desk.write({ 'sub/CLAUDE.md': 'RULE other' })
      return { first, parted: changesIn(await desk.turn()) }
    },
    expected: { first: ['set AGENTS.md', 'set sub/AGENTS.md'], parted: ['set sub/CLAUDE.md'] },
    control: { why: 'They differ from the start.', given: { twin: 'RULE twin' }, mustFail: ['first'] },
  }),
]
