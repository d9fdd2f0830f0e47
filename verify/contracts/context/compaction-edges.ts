import { fault } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../../support/core/notes.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'
import { afterFilling, compacting, kinds, marks } from './histories.ts'

const source = 'packages/compaction/compaction-basic/README.md'

export default [
  trial({
    id: 'context/compaction-keeps-pairs',
    claim: 'A compaction never parts calls from their results: the last reply stays with all of them.',
    source,
    given: { calls: 3 },
    async act(desk, { calls }) {
      await compacting(desk)
      const last = { text: 'NEW', calls: Array.from({ length: calls }, () => ({ tool: 'look' })) }
      const run = await desk.run(ofTokens(2000, 'OLD'), [{ tool: 'look' }, last, fault('context_overflow'), 'Done.'])
      const [summarised, kept] = run.requests
        .slice(-2)
        .map(({ messages }) => messages.flatMap(({ role }) => (role === 'user' ? [] : role)))
      return { summarised, kept }
    },
    expected: { summarised: ['assistant', 'tool'], kept: ['assistant', 'tool', 'tool', 'tool'] },
    control: { why: 'There is one call less.', given: { calls: 2 }, mustFail: ['kept'] },
  }),

  trial({
    id: 'context/compaction-tries-twice',
    claim:
      'If the pressure outlasts a summary, DSH asks for one more, or as many as `compactionRetries` says, and then goes on.',
    source,
    given: { compactionRetries: 0 },
    async act(desk, given) {
      const [byDefault, configured] = await inTurn([{}, given], async (config) => {
        await compacting(desk, { retainTokens: 100, ...config })
        const sizes = [900, 600, 300]
        const summary: Reply = () => ofTokens(sizes.shift() ?? 20)
        return kinds(
          await afterFilling(desk.another(Object.keys(config).join()), { inputTokens: 390_000 }, { summary }),
        )
      })
      return { 'by-default': byDefault, configured }
    },
    expected: { 'by-default': 'compaction compaction turn', configured: 'compaction turn' },
    control: { why: 'Two more are allowed.', given: { compactionRetries: 2 }, mustFail: ['configured'] },
  }),

  trial({
    id: 'context/compaction-is-exclusive',
    claim:
      'While a manual compaction runs, a second is refused as `busy`, and a task that arrives waits for it and is kept.',
    source,
    given: { again: true },
    async act(desk, { again }) {
      await compacting(desk)
      await desk.run(ofTokens(2000, 'OLD'))
      desk.dsh.model.script({ replies: ['Done.'], side: { compaction: 'GIST' } })
      await desk.plugin(
        ['compaction', 'agents'],
        `const agent = ctx.agents.get('${desk.sessionId}')
        const compact = async () => ctx.compaction.compactNow(agent, new AbortController().signal)
        const tries = Promise.allSettled([compact(), ${again} && compact()])
        agent.followup(createUserMessage({ content: [{ type: 'text', text: 'NEW' }], source: { kind: 'user' } }))
        note('compactions', (await tries).map(({ reason }) => reason?.code ?? 'ok'))
        await agent.whenIdle()`,
        `import { createUserMessage } from '@deepseek-ai/dsh-llm'`,
      )
      return { tries: notesOf(desk.dsh)('compactions')[0], history: marks(await desk.run('Go on.')) }
    },
    expected: { tries: ['ok', 'busy'], history: ['GIST', 'NEW'] },
    control: { why: 'There is no second.', given: { again: false }, mustFail: ['tries'] },
  }),

  trial({
    id: 'context/overflow-prunes-first',
    claim: 'An overflow prunes long results too, and the request is tried again on that alone if the summary fails.',
    source,
    given: { length: 9000 },
    async act(desk, { length }) {
      await compacting(desk)
      await desk.mount('tool-result-pruner')
      await desk.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'accept', content: [{ type: 'text', text: 'x'.repeat(${length}) }] }))`,
      )
      const run = await desk.run('Go.', {
        replies: [{ tool: 'look' }, fault('context_overflow'), 'Done.'],
        side: { compaction: { status: 401 } },
      })
      const result = run.requests.at(-1)?.messages.find(({ role }) => role === 'tool')
      return { turn: [kinds(run), run.final], sent: result?.text.match(/x+/g)?.join('').length }
    },
    expected: { turn: ['turn turn compaction turn', 'Done.'], sent: 5120 },
    control: { why: 'The result is short.', given: { length: 900 }, mustFail: ['turn', 'sent'] },
  }),
]
