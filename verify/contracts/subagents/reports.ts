// Children on a DSH that has the tool `report`, which also runs a child as a job and gives it a persona by its row.
import { until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { hold } from '../../support/automation/model.ts'
import { historyText, offered } from '../../support/core/sessions.ts'
import { type Call, call, outcomeOf } from '../../support/trials/desk.ts'
import { type PluginDesk, pluginTrials } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { childIn, delegate, Family } from './family.ts'

const source = 'packages/subagent/tool-subagent/README.md'
const needs = ['subagent-reports' as const]
const TOOL = 'dsh-tool-subagent'
const HIRE = { provider: 'spawn', toolName: 'hire' }

/** For the tools that start children, mounted with a trial's own config. */
export const crewTrial = pluginTrials({ rows: (line) => [...line.core.rows.subagents, 'jobs', 'tool-jobs'] })

const hire = (task: string, more?: object): Call => ({ ...delegate(task, more), tool: 'hire' })

/** A child reports while its parent is idle, and then finishes. */
async function reported(desk: PluginDesk, config: object): Promise<{ woken: boolean; told?: string[] }> {
  await desk.mount('dsh-tool-subagent-report', config)
  const report = hold(call('report', { output: '@@half' }))
  const ending = hold('@@whole')
  const family = new Family(desk, (_task, step) => (step === 0 ? report : ending).reply)
  await family.play(delegate('a'))
  const before = family.parent.length
  report.release()
  await until('the child to go on', () => family.children.length > 1)
  await desk.command('/idle')
  const woken = family.parent.length > before
  ending.release()
  await family.notices(1)
  const last = family.parent.at(-1)
  const told = historyText(last)?.replaceAll(childIn(last), 'CHILD')
  return { woken, told: told?.match(/CHILD (?:reported|finished)|@@\w+/g) ?? undefined }
}

export default [
  crewTrial({
    id: 'subagents/report',
    claim:
      "A child's `report` wakes its parent, or with `quiet` waits for its next turn, and the child goes on. It is logged as the child's, not the user's, as is the closing message.",
    source: 'packages/subagent/tool-subagent-report/README.md',
    needs,
    given: { reportDelivery: 'quiet' },
    async act(desk, config) {
      await desk.plugin(
        [],
        `ctx.on('session/event', ({ id }, { type, data }) => {
          if (type === 'user/message' && data.source.senderSessionId) note(id, data.source.kind)
        })`,
      )
      const both = [await reported(desk, {}), await reported(desk.another('quiet'), config)]
      return { woken: both.map(({ woken }) => woken), told: both.map(({ told }) => told), sources: desk.noted() }
    },
    expected: {
      woken: [true, false],
      told: Array(2).fill(['CHILD reported', '@@half', 'CHILD finished', '@@whole']),
      sources: ['subagent-report', 'subagent-settled'],
    },
    control: { why: 'Both reports wake.', given: { reportDelivery: 'next-step' }, mustFail: ['woken'] },
  }),

  crewTrial({
    id: 'subagents/who-can-report',
    claim:
      'Only a background child is offered `report` and told to use it: not its parent, nor a child that is awaited.',
    source: 'packages/subagent/tool-subagent-report/README.md',
    needs,
    given: { isFirstInBackground: false },
    async act(desk, { isFirstInBackground }) {
      await desk.mount('dsh-tool-subagent-report')
      const family = new Family(desk, () => 'Finished.')
      await family.play(delegate('a', { run_in_background: isFirstInBackground }), delegate('b'))
      await family.notices(isFirstInBackground ? 2 : 1)
      const requests = [family.parent[0], ...family.children]
      return {
        offered: requests.map((request) => offered(request)?.includes('report')),
        told: requests.map((request) => request?.system.includes('report tool')),
      }
    },
    expected: { offered: [false, false, true], told: [false, false, true] },
    control: { why: 'No child is awaited.', given: { isFirstInBackground: true }, mustFail: ['offered', 'told'] },
  }),

  crewTrial({
    id: 'subagents/woken-as-it-was',
    claim:
      "A child that is woken from its log has the model, the persona and the limits on tools that it was started with, and its parent hears only that turn's answer.",
    source,
    needs,
    given: { deny: ['look'] },
    async act(desk, toolFilter) {
      const agentOptions = { model: 'deepseek-v4-pro' }
      await desk.mount(TOOL, { ...HIRE, backgroundMode: 'continuable', agentOptions, persona: 'KEEN', toolFilter })
      const family = new Family(desk, (_task, step) => (step === 0 ? '@@first' : { status: 400 }))
      await family.play(hire('a'))
      await family.notices(1)
      await family.play((request) => call('send_message', { subagent_id: childIn(request), message: 'Again.' }))
      return {
        notices: await family.notices(2),
        heard: historyText(family.parent.at(-1))?.match(/@@\w+|no closing message/g),
        turns: family.children.map((one) => [one.model, one.system.includes('KEEN'), offered(one)?.includes('look')]),
      }
    },
    expected: {
      notices: ['finished', 'failed'],
      heard: ['@@first', 'no closing message'],
      turns: Array(2).fill(['deepseek-v4-pro', true, false]),
    },
    control: { why: 'Another tool is denied.', given: { deny: ['job_list'] }, mustFail: ['turns'] },
  }),

  crewTrial({
    id: 'subagents/child-as-job',
    claim:
      'A one-shot child in the background is a job: it completes with its answer, fails when it runs out of tokens, and can be killed.',
    source,
    needs,
    given: { second: { text: 'Half', stop: 'max_tokens' } as Reply },
    async act(desk, { second }) {
      await desk.mount(TOOL, HIRE)
      const replies: Record<string, Reply> = { a: '@@whole', b: second, c: { text: 'Working', hang: true } }
      const family = new Family(desk, (task) => replies[task] ?? '')
      const ids: string[] = []
      const outputs = (): Call[] => ids.map((job_id) => call('job_output', { job_id, wait: true }))
      const { calls } = await family.play(
        { calls: Object.keys(replies).map((task) => hire(task, { run_in_background: true })) },
        async ({ results }) => {
          ids.push(...results.map(({ text }) => text.split(' ').at(-1) ?? ''))
          await until('the children to start', () => family.children.length === 3)
          return { calls: [call('job_kill', { job_id: ids[2] }), ...outputs()] }
        },
      )
      return { outputs: calls.slice(4).map(({ result }) => result?.match(/@@\w+|status: \w+|max-tokens/g)) }
    },
    expected: { outputs: [['@@whole', 'status: completed'], ['status: failed', 'max-tokens'], ['status: killed']] },
    control: { why: 'The second child finishes.', given: { second: 'Fine.' }, mustFail: ['outputs'] },
  }),

  crewTrial({
    id: 'subagents/row-limits',
    claim:
      "A delegating tool's row can forbid the background and any depth, and does not load with a filter that names nothing. By default its call waits for the answer.",
    source,
    needs,
    given: { configs: [{ enableRunInBackground: false }, { maxDepth: 0 }] as object[] },
    async act(desk, { configs }) {
      const family = new Family(desk, () => '@@whole')
      const ends = await inTurn([...configs, { maxDepth: 1 }], async (config) => {
        await desk.mount(TOOL, { ...HIRE, ...config })
        const isForbidden = 'enableRunInBackground' in config
        const [made] = (await family.play(hire('a', isForbidden ? { run_in_background: true } : {}))).calls
        return [made && outcomeOf(made), made?.result?.match(/disabled|exceeds maxDepth|@@whole/)?.[0]]
      })
      return { ends, loads: await desk.accepts(TOOL, [HIRE, { ...HIRE, toolFilter: {} }, { ...HIRE, maxDepth: -1 }]) }
    },
    expected: {
      ends: [
        ['error', 'disabled'],
        ['error', 'exceeds maxDepth'],
        ['ok', '@@whole'],
      ],
      loads: [true, false, false],
    },
    control: { why: 'The row forbids nothing.', given: { configs: [{}, {}] }, mustFail: ['ends'] },
  }),
]
