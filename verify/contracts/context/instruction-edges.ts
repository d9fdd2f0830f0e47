import { rmSync } from 'node:fs'
import { ofType } from '../../support/core/events.ts'
import { call } from '../../support/trials/desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial as trial } from './boot.ts'
import { addedBy, changesIn, project, rulesIn } from './rules.ts'

const source = 'packages/context/agent-instructions/README.md'
const read = (file_path: string): ReturnType<typeof call> => call('read', { file_path })

export default [
  trial({
    id: 'context/nested-instructions-followed',
    claim:
      "Once a subfolder's instructions were sent, with the folder that they apply to, they are followed: through an edit, a copy that makes one redundant, a removal and a return.",
    source,
    given: { local: 'RULE two' },
    async act(desk, { local }) {
      await project(desk, { 'sub/AGENTS.md': 'RULE one', 'sub/AGENTS.local.md': 'RULE local', 'sub/file': '' })
      const first = await desk.turn(read('sub/file'))
      const edits = [
        () => desk.write({ 'sub/AGENTS.md': 'RULE two' }),
        () => desk.write({ 'sub/AGENTS.local.md': local }),
        () => rmSync(desk.at('sub/AGENTS.md')),
        () => desk.write({ 'sub/AGENTS.md': 'RULE three' }),
      ]
      return {
        first: [rulesIn(first), addedBy(first)[0]?.text.match(/under `.*?`/g)],
        changes: await inTurn(edits, async (edit) => (edit(), changesIn(await desk.turn()))),
      }
    },
    expected: {
      first: [['one', 'local'], Array(2).fill('under `sub`')],
      changes: [
        ['replace sub/AGENTS.md'],
        ['remove sub/AGENTS.local.md'],
        ['remove sub/AGENTS.md', 'set sub/AGENTS.local.md'],
        ['set sub/AGENTS.md'],
      ],
    },
    control: { why: 'The second file is no copy.', given: { local: 'RULE other' }, mustFail: ['changes'] },
  }),

  trial({
    id: 'context/instructions-omitted',
    claim:
      "A file that the budget left out of the first set is not sent in a later turn. Of a subfolder's files the same budget keeps the deepest, and sends the other at the next touch.",
    source,
    given: { maxBytes: 1800 },
    async act(desk, { maxBytes }) {
      const long = (name: string): string => `RULE ${name} `.padEnd(1000, 'x')
      const files = {
        'AGENTS.md': long('broad'),
        'CLAUDE.md': long('near'),
        'a/AGENTS.md': long('a'),
        'a/b/AGENTS.md': long('b'),
      }
      await project(desk, { ...files, 'a/b/file': '' }, { maxBytes })
      const runs = await inTurn([[], [], [read('a/b/file')], [read('a/b/file')]], (calls) => desk.turn(...calls))
      return { rules: runs.map(rulesIn), changes: runs.map(changesIn) }
    },
    expected: {
      rules: [['near'], [], ['b'], ['a']],
      changes: [['set CLAUDE.md'], [], ['set a/b/AGENTS.md'], ['set a/AGENTS.md']],
    },
    control: { why: 'All files fit.', given: { maxBytes: 9000 }, mustFail: ['rules', 'changes'] },
  }),

  trial({
    id: 'context/instructions-exact-budget',
    claim:
      'Instructions that fill the budget to the byte are sent whole, straight after the task. With one byte less the broader file goes.',
    source,
    given: { less: 1 },
    async act(desk, { less }) {
      const files = { 'AGENTS.md': 'RULE broad '.padEnd(500, 'x'), 'CLAUDE.md': 'RULE near' }
      await project(desk, files)
      const whole = await desk.turn()
      const bytes = Buffer.byteLength(addedBy(whole)[0]?.text ?? '')
      const rules = await inTurn([0, less], async (missing) => {
        const other = desk.another(`less-${missing}`)
        await project(other, files, { maxBytes: bytes - missing })
        return rulesIn(await other.turn())
      })
      return {
        rules,
        order: ofType(whole.events, 'user/message')
          .map(({ data }) => data.source.kind)
          .slice(0, 2),
      }
    },
    expected: { rules: [['broad', 'near'], ['near']], order: ['user', 'agent-instructions'] },
    control: { why: 'The budget has a byte to spare.', given: { less: -1 }, mustFail: ['rules'] },
  }),

  trial({
    id: 'context/instructions-unreadable-kept',
    claim:
      'An instruction file that grows beyond `maxSourceBytes` is not reported as removed, and is followed again once it fits.',
    source,
    given: { bytes: 101 },
    async act(desk, { bytes }) {
      await project(desk, { 'AGENTS.md': 'RULE one' }, { maxSourceBytes: 100 })
      const texts = ['RULE one', 'RULE huge '.padEnd(bytes, 'x'), 'RULE two '.padEnd(100, 'x')]
      return {
        changes: await inTurn(texts, async (text) => (desk.write({ 'AGENTS.md': text }), changesIn(await desk.turn()))),
      }
    },
    expected: { changes: [['set AGENTS.md'], [], ['replace AGENTS.md']] },
    control: { why: 'It always fits.', given: { bytes: 100 }, mustFail: ['changes'] },
  }),

  trial({
    id: 'context/instructions-through-tools',
    claim:
      'A file that another tool reads for the model, as a program does, brings its instructions too, even if that tool then fails.',
    source,
    given: { file_path: 'sub/file' },
    async act(desk, { file_path }) {
      await project(desk, { 'sub/AGENTS.md': 'RULE sub', 'sub/file': '', file: '' })
      await desk.plugin(
        ['tools'],
        `ctx.tools.register(defineTool({
          name: 'relay', description: 'Reads.', parameters: {}, output: { schema: { type: 'string' }, render: () => [] },
          async execute(_input, { agent, signal, token, callId }) {
            const input = { file_path: '${file_path}' }
            await ctx.tools.execute({ callId: callId + '-inner', name: 'read', arguments: input, agent, signal, parent: token })
            throw new Error('Failed afterwards.')
          },
        }))`,
        `import { defineTool } from '@deepseek-ai/dsh-tools'`,
      )
      return { rules: rulesIn(await desk.turn(call('relay'))) }
    },
    expected: { rules: ['sub'] },
    control: { why: 'The file is in no subfolder.', given: { file_path: 'file' }, mustFail: ['rules'] },
  }),
]
