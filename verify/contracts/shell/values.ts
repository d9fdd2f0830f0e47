// What a program or a plugin gets from the shell's tools, and what the page shows of them.
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from './boot.ts'

const source = 'packages/shell/tool-bash/README.md'

export default [
  trial({
    id: 'shell/values',
    claim:
      'The value of `bash` has both streams, the exit code, the limit and the sandbox. That of a job tool has the job with its status and times.',
    source,
    given: { code: 3 },
    act: actInside(async ({ services, agent }, { code, folder }) => {
      const run = async (name: string, input: object): Promise<Data> => {
        const request = { callId: name, name, arguments: input, agent, signal: new AbortController().signal }
        return Reflect.get(await services.tools.execute(request as never), 'value')
      }
      const command = `printf out; printf err >&2; exit ${code}`
      const { cwd = folder, ...foreground } = await run('bash', { command, description: 'Run', timeoutMs: 50_000 })
      const { jobId } = await run('bash', { command: 'exec sleep 300', description: 'Run', run_in_background: true })
      const brief = ({ id, startedAt, finishedAt, ...job }: Data): object => ({
        ...job,
        known: [id === jobId, startedAt > 0, finishedAt >= startedAt],
      })
      const listed = (await run('job_list', {})).map(brief)
      const kills = [await run('job_kill', { job_id: jobId })]
      const { job } = await run('job_output', { job_id: jobId, wait: true })
      kills.push(await run('job_kill', { job_id: jobId }))
      return {
        foreground: { ...foreground, cwd: cwd.replace(folder, '.') },
        listed,
        ended: [job.status, job.finishedAt >= job.startedAt],
        kills: kills.map((kill) => `${kill.outcome} ${kill.job.status}`),
      }
    }),
    expected: {
      foreground: {
        kind: 'foreground',
        cwd: '.',
        exitCode: 3,
        signal: null,
        timedOut: false,
        aborted: false,
        timeoutMs: 50_000,
        stdout: { text: 'out', truncated: false },
        stderr: { text: 'err', truncated: false },
        sandbox: { mode: 'danger-full-access', denied: false },
      },
      listed: [{ kind: 'bash', label: 'exec sleep 300', status: 'running', known: [true, true, false] }],
      ended: ['killed', true],
      kills: ['cancellation-requested stopping', 'already-finished killed'],
    },
    control: { why: 'The command succeeds.', given: { code: 0 }, mustFail: ['foreground'] },
  }),

  trial({
    id: 'shell/job-cards',
    claim:
      'A background command and a failed call get a plain card, which claims no exit code. The cards of the job tools name their job.',
    source,
    given: { isError: true },
    act: actInside(async ({ services: { tools } }, { isError }) => {
      const bash = tools.get('bash')
      const input = { command: 'ls', description: 'List' }
      const background = { ...input, run_in_background: true }
      const content = [{ type: 'text' as const, text: 'said\n\n' }]
      return {
        call: bash?.presentCall?.(background),
        results: [
          bash?.presentResult?.(background, { content, isError: false }),
          bash?.presentResult?.(input, { content, isError }),
        ],
        jobs: ['job_output', 'job_kill'].map((name) => {
          const { kind, rawInput, title }: Data = tools.get(name)?.presentCall?.({ job_id: 'bash-7' }) ?? {}
          return [kind, rawInput, title.includes('bash-7')].join(' ')
        }),
      }
    }),
    expected: {
      call: {
        card: 'generic',
        title: 'ls',
        kind: 'execute',
        rawInput: 'ls',
        content: [{ type: 'text', text: 'List' }],
      },
      results: Array(2).fill({ card: 'generic', content: [{ type: 'text', text: '```console\nsaid\n```' }] }),
      jobs: ['read bash-7 true', 'execute bash-7 true'],
    },
    control: { why: 'The call did not fail.', given: { isError: false }, mustFail: ['results'] },
  }),

  trial({
    id: 'shell/foreground-only',
    claim:
      'With `enableRunInBackground` off, `bash` offers and starts no job, kills a command at its limit, and fails one that is cancelled.',
    source,
    given: { enableRunInBackground: false },
    act: actInside(async ({ services: { tools }, agent, load, files, soon }, { enableRunInBackground, folder }) => {
      const fiber = await agent.ctx.plugin(await load('tool-bash' as never), { enableRunInBackground } as never)
      await soon(() => tools.get('bash', agent) !== tools.get('bash'))
      const cancel = new AbortController()
      const run = (command: string, more: object = {}): Promise<Data> => {
        const input = { command, description: 'Run', ...more }
        return tools.execute({ callId: command, name: 'bash', arguments: input, agent, signal: cancel.signal } as never)
      }
      const offered = JSON.stringify(tools.get('bash', agent)?.parameters).includes('run_in_background')
      const background = await run('true', { run_in_background: true })
      const { value } = await run('exec sleep 300', { timeoutMs: 20 })
      const waiting = run('touch started; exec sleep 300')
      await soon(() => files.existsSync(`${folder}/started`))
      cancel.abort()
      const { error } = await waiting
      await fiber.dispose()
      return { offered, refused: background.isError, late: [value.kind, value.timedOut], cancelled: error?.info?.code }
    }),
    expected: { offered: false, refused: true, late: ['foreground', true], cancelled: 'ABORTED' },
    control: { why: 'Jobs are allowed.', given: { enableRunInBackground: true }, mustFail: ['offered', 'refused'] },
  }),

  trial({
    id: 'shell/stopped-by-user',
    claim:
      'A running command is a job under its call, so the user can stop it. The model is told why, and the job is then gone.',
    source,
    needs: ['job-events'],
    given: { reason: 'enough' },
    act: actInside(async ({ services, agent, files, soon, eventsOf }, { reason, folder }) => {
      const { tools, jobs }: Data = services
      const input = { command: 'echo begun; touch started; exec sleep 300', description: 'Run' }
      const { signal } = new AbortController()
      const running = tools.execute({ callId: 'call-1', name: 'bash', arguments: input, agent, signal })
      await soon(() => files.existsSync(`${folder}/started`))
      jobs.kill(jobs.list(agent.id)[0].id, agent.id, reason)
      const { content } = await running
      const logged: Data[] = eventsOf(agent.session).filter(({ type }) => type.startsWith('job/'))
      return { told: content[0].text, left: jobs.list(agent.id), calls: logged.map(({ data }) => data.toolCall) }
    }),
    expected: {
      told: 'begun\n[stopped: enough]\n[killed by signal: SIGTERM]',
      left: [],
      calls: Array(2).fill({ callId: 'call-1', rootCallId: 'call-1' }),
    },
    control: { why: 'The reason is another.', given: { reason: 'late' }, mustFail: ['told'] },
  }),
]
