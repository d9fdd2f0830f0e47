import { fault } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../../support/core/notes.ts'
import { inTurn } from '../../support/trials/lab.ts'
import { historyTrial as trial, ofTokens } from './bench.ts'
import { afterFilling, compacting, kinds, marks } from './histories.ts'

const source = 'packages/compaction/compaction-basic/README.md'

export default [
  trial({
    id: 'context/compaction-keeps-pairs',
    claim: 'A compaction never parts calls from their results: the last reply stays with all of them.',
    source,
    given: { calls: 3 },
    async act(lab, { calls }) {
      await compacting(lab)
      const last = { text: 'NEW', calls: Array.from({ length: calls }, () => ({ tool: 'look' })) }
      const run = await lab.run(ofTokens(2000, 'OLD'), [{ tool: 'look' }, last, fault('context_overflow'), 'Done.'])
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
    async act(lab, given) {
      const [byDefault, configured] = await inTurn([{}, given], async (config) => {
        await compacting(lab, { retainTokens: 100, ...config })
        const sizes = [900, 600, 300]
        const summary: Reply = () => ofTokens(sizes.shift() ?? 20)
        return kinds(await afterFilling(lab.annex(Object.keys(config).join()), { inputTokens: 390_000 }, { summary }))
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
    async act(lab, { again }) {
      await compacting(lab)
      await lab.run(ofTokens(2000, 'OLD'))
      lab.dsh.model.script({ replies: ['Done.'], side: { compaction: 'GIST' } })
      await lab.plugin(
        ['compaction', 'agents'],
        `const agent = ctx.agents.get('${lab.sessionId}')
        const compact = async () => ctx.compaction.compactNow(agent, new AbortController().signal)
        const tries = Promise.allSettled([compact(), ${again} && compact()])
        agent.followup(createUserMessage({ content: [{ type: 'text', text: 'NEW' }], source: { kind: 'user' } }))
        note('compactions', (await tries).map(({ reason }) => reason?.code ?? 'ok'))
        await agent.whenIdle()`,
        `import { createUserMessage } from '@deepseek-ai/dsh-llm'`,
      )
      return { tries: notesOf(lab.dsh)('compactions')[0], history: marks(await lab.run('Go on.')) }
    },
    expected: { tries: ['ok', 'busy'], history: ['GIST', 'NEW'] },
    control: { why: 'There is no second.', given: { again: false }, mustFail: ['tries'] },
  }),

  trial({
    id: 'context/overflow-prunes-first',
    claim: 'An overflow prunes long results too, and the request is tried again on that alone if the summary fails.',
    source,
    given: { length: 9000 },
    async act(lab, { length }) {
      await compacting(lab)
      await lab.mount('tool-result-pruner')
      await lab.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'accept', content: [{ type: 'text', text: 'x'.repeat(${length}) }] }))`,
      )
      const run = await lab.run('Go.', {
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
