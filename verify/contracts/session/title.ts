import { defineContract, defineScene, until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'

const source = 'packages/session/session-title/README.md'
const plugins = insert(markersRow('look'), pluginRow('session/recorder'))
const PATIENCE_MS = 10_000

const scene = defineScene({
  setup: { profile: 'bare', rows: ['session-title', 'session-title-llm'], patches: [plugins] },
  given: { title: ` \u001B[31mTides \t of ${'张'.repeat(40)}` as Reply, task: 'When is high tide in Brest today?' },
  async play({ dsh, given }) {
    dsh.model.script({ replies: ['At six.'], repeatLast: true, side: { title: given.title } })
    const warm = await dsh.warm()
    const titles = (): string[] =>
      notesOf(dsh)<{ type: string; data: { title: string } }>('feed tides').flatMap(({ type, data }) =>
        type === 'session/title' ? data.title : [],
      )
    await warm.run(given.task, { sessionId: 'tides' })
    // No turn waits for the title, so nothing marks the moment at which it should have come.
    await until('the title', () => titles().length > 1, PATIENCE_MS).catch(() => {})
    await warm.run('And tomorrow?', { sessionId: 'tides' })
    return { titles: titles(), asked: dsh.model.requests.filter(({ kind }) => kind === 'title') }
  },
})

export default [
  defineContract({
    id: 'session/title-request',
    claim: {
      '0.2':
        'The first task, and no later one, costs a request for a title: no tools, no thinking, and up to 4,096 tokens.',
      '0.1':
        'The first task, and no later one, costs a request for a title: no tools, no thinking, and up to 64 tokens.',
    },
    source,
    needs: ['model-titles'],
    scene,
    judge({ seen: { asked }, check, line }) {
      check('requests').equal(
        asked.map(({ tools, params, maxTokens }) => [tools, params.thinking, maxTokens]),
        [[[], { type: 'disabled' }, line.pick({ '0.2': 4096, '0.1': 64 })]],
      )
      check('task').includes(asked[0]?.messages[0]?.text, 'high tide in Brest')
    },
    control: { why: 'The task is another.', given: { task: 'Say hi.' }, mustFail: ['task'] },
  }),

  defineContract({
    id: 'session/title',
    claim:
      'A session is first titled by five words of its task, then by the model: with single spaces and no escape codes, in 80 bytes.',
    source,
    needs: ['model-titles'],
    scene,
    judge({ seen: { titles }, check }) {
      check('titles').equal(titles, ['When is high tide in', `Tides of ${'张'.repeat(23)}`])
    },
    control: { why: 'The model gives another title.', given: { title: 'Tides' }, mustFail: ['titles'] },
  }),
]
