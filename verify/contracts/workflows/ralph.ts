import type { ToolCall } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'
import { Family } from '../subagents/family.ts'
import { crewTrial as trial } from '../subagents/reports.ts'

const source = 'packages/workflow/tool-ralph/README.md'
const needs = ['ralph' as const, 'workflow-threads' as const]

const report = (status: string, summary: string, more: object = {}): Reply =>
  call('structured_output', { status, summary, evidence: [], nextSteps: [], blocker: '', ...more })
const going = (summary: string): Reply => report('continue', summary, { nextSteps: ['More.'] })
const DONE = report('complete', '@@done', { evidence: ['Seen.'] })

/** Calls `ralph` once for each input. The children of all calls give these replies, one each. */
async function loop(
  desk: PluginDesk,
  config: object,
  inputs: object[],
  replies: Reply[],
): Promise<{ family: Family; calls: ToolCall[] }> {
  await desk.mount('dsh-workflow-worker-thread')
  await desk.mount('dsh-tool-ralph', config)
  const left = [...replies]
  const family = new Family(desk, () => left.shift() ?? DONE)
  const calls = inputs.map((input) => call('ralph', { objective: 'Child: sail', ...input }))
  return { family, calls: (await family.play({ text: '@@parent', calls })).calls }
}

const endOf = ({ error, result }: ToolCall): string =>
  [error ? 'error' : 'ok', ...(result?.match(/completion|a blocker|limit|\d rounds?|round \d|@@\w+/g) ?? [])].join(' ')

export default [
  trial({
    id: 'workflows/ralph-rounds',
    claim:
      '`ralph` gives each round a fresh child with the objective and the last report alone, until one reports completion or a blocker, fails, or the rounds are spent.',
    source,
    needs,
    given: { maxRounds: 1 },
    async act(desk, fewer) {
      const blocked = report('blocked', '@@stuck', { blocker: 'Fog.' })
      const replies = [
        going('@@one'),
        going('@@two'),
        DONE,
        blocked,
        going('@@spent'),
        going('@@last'),
        { status: 400 },
      ]
      const { family, calls } = await loop(desk, { maxRounds: 3 }, [{}, { maxRounds: 3 }, fewer, {}], replies)
      return {
        ends: calls.map(endOf),
        given: family.children.slice(0, 3).map((request) => historyText(request)?.match(/\d of \d|@@\w+/g)),
      }
    },
    expected: {
      ends: [
        'ok completion 3 rounds @@done',
        'ok a blocker 1 round @@stuck',
        'ok 1 round limit @@spent',
        'error round 2 @@last',
      ],
      given: [['1 of 3'], ['2 of 3', '@@one'], ['3 of 3', '@@two']],
    },
    control: { why: 'One loop gets another round.', given: { maxRounds: 2 }, mustFail: ['ends'] },
  }),

  trial({
    id: 'workflows/ralph-limits',
    claim:
      '`ralph` refuses a blank objective, rounds beyond its ceiling and a provider that forks. A report that is too long, or complete with no evidence, is an error, and a long result is cut.',
    source,
    needs,
    given: { spare: 0 },
    async act(desk, { spare }) {
      // The report `DONE` has 89 characters.
      const config = { maxRounds: 2, maxHandoffChars: 89 + spare, maxResultChars: 60 }
      const longer = report('complete', '@@done!', { evidence: ['Seen.'] })
      const inputs = [{ objective: ' ' }, { maxRounds: 3 }, { maxRounds: 0 }, {}, {}, {}]
      const { calls } = await loop(desk, config, inputs, [report('complete', 'Bare.'), longer, DONE])
      const forked = await loop(desk, { subagentProvider: 'fork' }, [{}], [])
      const words = /non-empty|ceiling|positive|evidence|maxHandoffChars|truncated|fresh provider/
      return {
        ends: [...calls, ...forked.calls].map(({ result = '' }) => words.exec(result)?.[0]),
        length: calls.at(-1)?.result?.length,
      }
    },
    expected: {
      ends: ['non-empty', 'ceiling', 'positive', 'evidence', 'maxHandoffChars', 'truncated', 'fresh provider'],
      length: 60,
    },
    control: { why: 'A report may be longer.', given: { spare: 1 }, mustFail: ['ends'] },
  }),
]
