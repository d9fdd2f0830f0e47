import { statSync } from 'node:fs'
import { call, type Desk } from '../../support/trials/desk.ts'
import { actInside, INSIDE, inside } from '../../support/trials/inside.ts'
import { awaitFile, bash, collect, job, shellTrial as trial, startJob } from './boot.ts'

const source = 'packages/jobs/tool-jobs/README.md'

/** A job of a plugin's. One that ends `awaited` is waited for as `job_output` waits. */
interface Errand {
  label: string
  ends: 'alone' | 'awaited' | 'broken' | 'when-killed'
  text?: string
  outputLimitBytes?: number
}

/** Starts each job once the session has dealt with the one before. It gives their ids, and the turns that they caused. */
export function runErrands(desk: Desk, errands: Errand[]): Promise<{ ids: string[]; turns: number }> {
  desk.dsh.model.script(() => 'Noted.')
  return inside(
    desk,
    async ({ services: { jobs }, agent, eventsOf }, all) => {
      // The registry that has `events` knows an owner by its id.
      const owner = ('events' in jobs ? agent.id : agent) as never
      const [ids, start] = [[] as string[], agent.session.seq]
      for (const { label, ends, text, outputLimitBytes } of all) {
        const end = Promise.withResolvers<object>()
        const run = (): never => ({ done: end.promise, cancel: () => end.resolve({ status: 'killed' }) }) as never
        const id = jobs.start({ kind: 'errand' as never, label, owner, outputLimitBytes, run })
        const waiting = ends === 'awaited' ? jobs.wait(id, 10_000, owner) : undefined
        if (ends === 'broken') end.reject(new Error('the errand broke'))
        else if (ends !== 'when-killed') end.resolve({ status: 'completed', result: text, output: text })
        await waiting
        await new Promise(setImmediate)
        await agent.whenIdle()
        ids.push(id)
      }
      return {
        ids,
        turns: eventsOf(agent.session)
          .slice(start)
          .filter(({ type }) => type === 'turn/start').length,
      }
    },
    errands,
  )
}

export default [
  trial({
    id: 'shell/job-statuses',
    claim:
      'A killed job ends as `killed`, with its signal, and one that has ended is not killed again. The list has jobs, and no other command.',
    source,
    given: { tool: 'job_kill' },
    async act(desk, { tool }) {
      const [ended, killed] = [
        await startJob(desk, `${awaitFile('go')}; exit 2`),
        await startJob(desk, 'touch started; exec sleep 300'),
      ]
      const told = await desk.told(
        bash(`${awaitFile('started')}; touch go`),
        collect(ended),
        call('job_kill', { job_id: ended }),
        call(tool, { job_id: killed, reason: 'enough' }),
        call('job_output', { job_id: killed, wait: tool === 'job_kill' }),
        call('job_list'),
      )
      return {
        again: /already finished .*/.exec(told[2] ?? '')?.[0],
        killed: /\[status: .*/.exec(told[4] ?? '')?.[0],
        listed: told[5]?.split('\n').map((line) => line.split(' ')[2]),
        unknown: await desk.outcomes(call('job_output', { job_id: 'bash-0' }), call('job_kill', { job_id: '' })),
      }
    },
    expected: (line) => ({
      again: 'already finished [status: completed, exit code: 2]',
      killed: `[status: killed, signal: SIGTERM${line.pick({ '0.2': '; enough', '0.1': '' })}]`,
      listed: ['completed', 'killed'],
      unknown: ['error', 'error'],
    }),
    control: { why: 'The job is only read.', given: { tool: 'job_output' }, mustFail: ['killed', 'listed'] },
  }),

  trial({
    id: 'shell/job-streams',
    claim:
      "A job has no time limit. Its stderr is marked, and of output that outgrew DSH's memory the model gets the end and a file.",
    source,
    given: { bytes: 400_000 },
    async act(desk, { bytes }) {
      const [started = ''] = await desk.told(
        bash('sleep 0.1; echo err >&2; printf out', { run_in_background: true, timeoutMs: 1 }),
      )
      const [both] = await desk.told(collect(started.split(' ').at(-1) ?? ''))
      const [long = ''] = await desk.told(collect(await startJob(desk, `printf 'A%0${bytes - 2}dZ' 0`)))
      const path = /dropped.*full output: (\S+)\]/.exec(long)?.[1]
      return { both, ends: long.split('\n', 1)[0]?.replaceAll('0', ''), stored: path && statSync(path).size }
    },
    expected: { both: 'out\n[stderr]\nerr\n[status: completed, exit code: 0]', ends: 'Z', stored: 400_000 },
    control: { why: 'The output is short.', given: { bytes: 100 }, mustFail: ['ends', 'stored'] },
  }),

  trial({
    id: 'shell/ended-jobs-free-places',
    claim: 'Only running jobs count toward the ten. With ten running, a command in the foreground still runs.',
    source: 'packages/jobs/jobs-local/README.md',
    given: { ends: 'awaited' as Errand['ends'] },
    async act(desk, { ends }) {
      await runErrands(desk, Array(10).fill({ label: 'early', ends }))
      await runErrands(desk, ends === 'awaited' ? Array(9).fill({ label: 'late', ends: 'when-killed' }) : [])
      const sleeper = job('exec sleep 300')
      const { calls } = await desk.turn(sleeper, sleeper, bash('echo ran'))
      return { refused: calls.map(({ error }) => error), foreground: calls[2]?.result }
    },
    expected: { refused: [false, true, false], foreground: 'ran\n' },
    control: { why: 'The first ten still run.', given: { ends: 'when-killed' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'shell/plugin-job',
    claim:
      "The model gets the result of a plugin's job, within its `outputLimitBytes` and with its status. A job that throws has `failed`.",
    source,
    given: { outputLimitBytes: 43 },
    async act(desk, { outputLimitBytes }) {
      const { ids } = await runErrands(desk, [
        { label: 'short', ends: 'awaited', text: 'x'.repeat(23), outputLimitBytes },
        { label: 'long', ends: 'awaited', text: `${'x'.repeat(20)}1234`, outputLimitBytes },
        { label: 'broken', ends: 'broken' },
      ])
      return { told: await desk.told(...ids.map(collect)) }
    },
    expected: {
      told: [
        `${'x'.repeat(23)}\n[status: completed]`,
        '1234\n[output truncated]\n[status: completed]',
        '(no new output)\n[status: failed, Error: the errand broke]',
      ],
    },
    control: { why: 'The limit is one higher.', given: { outputLimitBytes: 44 }, mustFail: ['told'] },
  }),

  trial({
    id: 'shell/job-notices',
    claim: 'The model gets one notice of a job that ended, and none of a job that it waited for or killed.',
    source,
    given: { ends: 'awaited' as Errand['ends'] },
    async act(desk, { ends }) {
      const { ids } = await runErrands(desk, [
        { label: 'killed', ends: 'when-killed' },
        { label: 'awaited', ends },
        { label: 'alone', ends: 'alone' },
      ])
      await desk.turn(call('job_kill', { job_id: ids[0] }))
      const { messages = [] } = (await desk.turn()).requests[0] ?? {}
      return { notices: messages.flatMap(({ text }) => text.match(/\(errand: \w+\)/g) ?? []) }
    },
    expected: { notices: ['(errand: alone)'] },
    control: { why: 'Nobody waits for the second.', given: { ends: 'alone' }, mustFail: ['notices'] },
  }),

  trial({
    id: 'shell/job-notice-limit',
    claim: "The notice of a job's end keeps to its `outputLimitBytes`. The label is cut first, and the id stays.",
    source,
    given: { limits: [100, 59] },
    async act(desk, { limits }) {
      const errands = limits.map((outputLimitBytes): Errand => ({
        label: 'x'.repeat(200),
        ends: 'alone',
        outputLimitBytes,
      }))
      const { ids } = await runErrands(desk, errands)
      const { messages = [] } = (await desk.turn()).requests[0] ?? {}
      const notices = messages.map(({ text }) => text).filter((text) => text.startsWith('background job'))
      return {
        notices: notices.map((text, index) => ({
          fits: text.length <= (index === 0 ? 100 : 59),
          has: [ids[index], 'xxx', 'truncated', 'job_output'].map((part) => text.includes(String(part))),
        })),
        longest: notices[0]?.length,
      }
    },
    expected: {
      notices: [
        { fits: true, has: [true, true, true, true] },
        { fits: true, has: [true, false, false, true] },
      ],
      longest: 100,
    },
    control: { why: 'The limits are higher.', given: { limits: [101, 100] }, mustFail: ['notices', 'longest'] },
  }),

  trial({
    id: 'shell/job-wake-limit',
    claim: {
      '0.2': 'Every job that ends wakes its idle session, however many did before.',
      '0.1': 'Jobs wake an idle session three times in a row, and again once its user has spoken.',
    },
    source,
    async act(desk) {
      const errands = Array(5).fill({ label: 'alone', ends: 'alone' })
      const first = await runErrands(desk, errands)
      await desk.turn()
      return { turns: [first.turns, (await runErrands(desk, errands)).turns] }
    },
    expected: (line) => ({ turns: line.pick({ '0.2': [5, 5], '0.1': [3, 3] }) }),
    control: {
      why: 'The limit is two.',
      setup: { patches: [INSIDE, [{ id: 'tool-jobs', config: { maxConsecutiveWakes: 2 } }]] },
      mustFail: ['turns'],
    },
  }),

  trial({
    id: 'shell/job-defaults',
    claim: {
      '0.2':
        '`job_output` waits 30 s and may ask for 600 s. A job keeps 256 KiB of output, and 16 KiB once it has ended and been read.',
      '0.1': '`job_output` waits 30 s and may ask for 600 s.',
    },
    source,
    act: actInside(async ({ configOf }) => ({
      waits: [configOf('tool-jobs').waitTimeoutMs, configOf('tool-jobs').maxWaitTimeoutMs],
      kept: [configOf('jobs').retainBytes, configOf('jobs').settledRetainBytes],
    })),
    expected: (line) => ({
      waits: [30_000, 600_000],
      kept: line.pick({ '0.2': [262_144, 16_384], '0.1': [null, null] }),
    }),
    control: {
      why: 'The wait is shorter.',
      setup: { patches: [INSIDE, [{ id: 'tool-jobs', config: { waitTimeoutMs: 3000 } }]] },
      mustFail: ['waits'],
    },
  }),
]
