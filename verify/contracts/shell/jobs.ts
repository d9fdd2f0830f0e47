import { until } from 'dsh-kit'
import { call } from '../../support/trials/desk.ts'
import { configured } from '../../support/trials/trials.ts'
import { awaitFile, bash, collect, ends, job, shellTrial as trial, startJob, TIME_TO_END_MS } from './boot.ts'

const source = 'packages/jobs/tool-jobs/README.md'

export default [
  trial({
    id: 'shell/job-output',
    claim: 'A background job runs beside the session. Each `job_output` gives only what is new, and then its status.',
    source,
    given: { code: 4 },
    async act(desk, { code }) {
      const job_id = await startJob(desk, `echo one; touch started; ${awaitFile('go')}; echo two; exit ${code}`)
      const told = await desk.told(
        bash(awaitFile('started')),
        call('job_output', { job_id, wait: true, timeout_ms: 1000 }),
        bash('touch go'),
        collect(job_id),
        collect(job_id),
      )
      return { running: told[1], finished: told.slice(3) }
    },
    expected: {
      running: 'one\n[status: running]',
      finished: ['two\n[status: completed, exit code: 4]', '(no new output)\n[status: completed, exit code: 4]'],
    },
    control: { why: 'The job succeeds.', given: { code: 0 }, mustFail: ['finished'] },
  }),

  trial({
    id: 'shell/job-kill',
    claim: '`job_kill` sends SIGTERM, so that a job can clean up, and then ends even a child that ignores it.',
    source: 'packages/subprocess/subprocess-local/README.md',
    given: { tool: 'job_kill' },
    async act(desk, { tool }) {
      const stubborn = `bash -c 'trap "" TERM; echo $$ > id; mv id pid; exec sleep 300'`
      const job_id = await startJob(desk, `trap 'echo yes > cleaned; exit' TERM; ${stubborn} & wait`)
      await desk.turn(bash(awaitFile('pid')), call(tool, { job_id }))
      return { childEnded: await ends(desk), cleaned: desk.read('cleaned') }
    },
    expected: { childEnded: true, cleaned: 'yes\n' },
    control: { why: 'The job is only read.', given: { tool: 'job_output' }, mustFail: ['childEnded', 'cleaned'] },
  }),

  trial({
    id: 'shell/job-is-private',
    claim: "A session can neither list, read nor kill another session's job.",
    source: 'packages/jobs/jobs-local/README.md',
    given: { isOwner: false },
    async act(desk, { isOwner }) {
      const job_id = await startJob(desk, 'exec sleep 300')
      const { calls } = await (isOwner ? desk : desk.neighbour()).turn(
        call('job_list'),
        call('job_output', { job_id }),
        call('job_kill', { job_id }),
      )
      const [own = ''] = await desk.told(call('job_list'))
      return {
        listed: calls[0]?.result,
        refused: calls.slice(1).map(({ error }) => error),
        own: own.replace(job_id, '<id>'),
      }
    },
    expected: { listed: '(no background jobs)', refused: [true, true], own: '<id> [bash] running — exec sleep 300' },
    control: { why: 'Its owner asks.', given: { isOwner: true }, mustFail: ['listed', 'refused', 'own'] },
  }),

  trial({
    id: 'shell/job-limit',
    claim: 'A session runs ten jobs at once and is refused an eleventh, while another session can still start one.',
    source: 'packages/jobs/jobs-local/README.md',
    async act(desk) {
      const sleeper = job('exec sleep 300')
      const { calls } = await desk.turn(...Array(11).fill(sleeper))
      return { started: calls.filter(({ error }) => !error).length, other: await desk.neighbour().outcomes(sleeper) }
    },
    expected: { started: 10, other: ['ok'] },
    control: {
      why: 'The limit is one higher.',
      setup: configured('jobs', { maxConcurrentJobsPerOwner: 11 }),
      mustFail: ['started'],
    },
  }),

  trial({
    id: 'shell/job-ends-with-session',
    claim: 'Closing a session ends its background jobs.',
    source: 'packages/jobs/jobs-local/README.md',
    given: { closes: true },
    async act(desk, { closes }) {
      await desk.turn(job('echo $$ > id; mv id pid; exec sleep 300'), bash(awaitFile('pid')))
      if (closes) await desk.warm.release(desk.sessionId)
      return { ended: await ends(desk) }
    },
    expected: { ended: true },
    control: { why: 'The session stays open.', given: { closes: false }, mustFail: ['ended'] },
  }),

  trial({
    id: 'shell/job-wakes-session',
    claim: 'When a job ends while its session is idle, the model is told in a turn that nobody asked for.',
    source,
    async act(desk) {
      const id = await startJob(desk, awaitFile('go'))
      desk.write({ go: '' })
      const notice = (): string | undefined =>
        desk.dsh.model.requests.flatMap(({ messages }) => messages).find(({ text }) => text.includes(`job ${id} (`))
          ?.text
      const told = await until('the notice', notice, TIME_TO_END_MS).catch(() => 'nothing')
      return { told: /finished \[.*?\]/.exec(told)?.[0] ?? told }
    },
    expected: { told: 'finished [status: completed, exit code: 0]' },
    control: {
      why: 'Notices wait for the next turn.',
      setup: configured('tool-jobs', { completionDelivery: 'quiet' }),
      mustFail: ['told'],
    },
  }),
]
