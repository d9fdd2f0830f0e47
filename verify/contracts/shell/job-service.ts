import { actInside } from '../../support/trials/inside.ts'
import { shellTrial as trial } from './boot.ts'

const source = 'packages/jobs/jobs-local/README.md'

interface Producer {
  append(text: string): void
  updateProgress(line: string): void
}

interface JobEvent {
  type: string
  total?: number
  cause?: string
  awaited?: boolean
  job?: { status: string; progress?: string; detail?: string }
}

interface Output {
  chunks: { text: string; channel?: string; gapBefore?: boolean }[]
  result?: string
}

/** The registry of the releases that have `job-events`. */
interface Jobs {
  events: { subscribe(filter: object, listener: (event: JobEvent) => void): () => void }
  start(spec: object): string
  kill(id: string, caller: string, reason: string): string
  wait(id: string, timeoutMs: number, caller: string): Promise<unknown>
  read(id: string, caller: string): Output
  readAt(id: string, from: number, caller: string): Output
  remove(id: string, caller: string): void
}

export default [
  trial({
    id: 'shell/job-service',
    claim:
      "A plugin's job needs a kind, a label and a positive limit. A wait that runs out or is aborted leaves it running, and a kill passes on its reason.",
    source,
    given: { limit: 0, reason: 'enough' },
    act: actInside(async ({ services: { jobs }, agent, outcome }, { limit, reason }) => {
      const owner = ('events' in jobs ? agent.id : agent) as never
      const end = Promise.withResolvers<object>()
      const reasons: string[] = []
      const run = (): object => ({ done: end.promise, cancel: (why: string) => reasons.push(why) })
      const start = (more: object): ReturnType<typeof jobs.start> =>
        jobs.start({ kind: 'errand', label: 'Fetch', owner, run, ...more } as never)
      const flaws = [{ kind: '' }, { label: '' }, { outputLimitBytes: limit }, { outputLimitBytes: 1.5 }]
      const refused = await Promise.all(flaws.map((flaw) => outcome(() => start(flaw), /kind|label|outputLimitBytes/)))
      const id = start({ outputLimitBytes: 1 })
      const aborter = new AbortController()
      const wait = (ms: number): Promise<string> =>
        outcome(() => jobs.wait(id, ms, owner, aborter.signal), /invalid|aborted/)
      const waits = [await wait(0), await wait(1)]
      const pending = wait(10_000)
      aborter.abort()
      waits.push(await pending, await wait(10_000))
      const states = [jobs.get(id, owner).status, jobs.kill(id, owner, reason), jobs.get(id, owner).status]
      const ending = jobs.wait(id, 10_000, owner)
      end.resolve({ status: 'killed' })
      const { status, startedAt, finishedAt = 0 } = await ending
      states.push(status, jobs.kill(id, owner))
      return { refused, waits, states, reasons, timed: finishedAt >= startedAt }
    }),
    expected: {
      refused: ['kind', 'label', 'outputLimitBytes', 'outputLimitBytes'],
      waits: ['invalid', 'ok', 'aborted', 'aborted'],
      states: ['running', 'requested', 'stopping', 'killed', 'already-finished'],
      reasons: ['enough'],
      timed: true,
    },
    control: { why: 'Another reason is given.', given: { reason: 'late' }, mustFail: ['reasons'] },
  }),

  trial({
    id: 'shell/job-events',
    claim:
      "Each step of a job is announced to its owner's listeners and logged. Once it has ended it takes no output, and only then can be removed.",
    source,
    needs: ['job-events'],
    given: { text: 'é' },
    act: actInside(async ({ services, agent, outcome, eventsOf }, { text }) => {
      const [jobs, owner] = [services.jobs as unknown as Jobs, agent.id]
      const [heard, overheard] = [[] as string[], [] as string[]]
      const stops = [
        jobs.events.subscribe({ owner }, () => {
          throw new Error('a broken listener')
        }),
        jobs.events.subscribe({ owner }, ({ type, job, total, cause, awaited }) =>
          heard.push([type, job?.status, job?.progress, job?.detail, total, cause, awaited].filter(Boolean).join(' ')),
        ),
        jobs.events.subscribe({ owner: 'another' }, ({ type }) => overheard.push(type)),
      ]
      const [end, started] = [Promise.withResolvers<object>(), Promise.withResolvers<Producer>()]
      const run = (handle: Producer): object => {
        started.resolve(handle)
        return { done: end.promise, cancel: () => end.resolve({ status: 'killed', detail: 'halted' }) }
      }
      const id = jobs.start({ kind: 'errand', label: 'Fetch', owner, run })
      const producer = await started.promise
      producer.append(text)
      producer.updateProgress('half')
      const early = await outcome(() => jobs.remove(id, owner), /still running/)
      const ending = jobs.wait(id, 10_000, owner)
      jobs.kill(id, owner, 'enough')
      await ending
      producer.append('late')
      producer.updateProgress('late')
      jobs.remove(id, owner)
      for (const stop of stops) stop()
      const logged = eventsOf(agent.session)
        .filter(({ type }) => type.startsWith('job/'))
        .map(({ type, data }) => {
          const { jobId, kind, label, status, cause, producerReported, detail } = data as Record<string, unknown>
          return [type, jobId === id, kind, label, status, cause, producerReported, detail].filter(Boolean).join(' ')
        })
      return { heard, overheard, logged, removal: [early, await outcome(() => jobs.read(id, owner), /unknown job/)] }
    }),
    expected: {
      heard: [
        'registered running',
        'output 2',
        'progress running half',
        'stopping stopping half',
        'settled killed halted; enough kill true',
        'output 2',
        'removed killed halted; enough',
      ],
      overheard: [],
      logged: ['job/registered true errand Fetch', 'job/settled true errand Fetch killed kill true halted; enough'],
      removal: ['still running', 'unknown job'],
    },
    control: { why: 'The output is a byte shorter.', given: { text: 'e' }, mustFail: ['heard'] },
  }),

  trial({
    id: 'shell/job-sources',
    claim:
      "A job's sources are read from their first byte to their last, with channel and gaps, even if one throws. Looking uses up nothing; reading does.",
    source,
    needs: ['job-events'],
    given: { lossy: true },
    act: actInside(async ({ services, agent, outcome }, { lossy }) => {
      const [jobs, owner] = [services.jobs as unknown as Jobs, agent.id]
      const end = Promise.withResolvers<object>()
      let printed = 'first'
      let failures = 0
      const broken = (): never => {
        failures += 1
        throw new Error('a broken source')
      }
      const output = [
        { read: broken },
        { channel: 'stdout', read: (from: number) => ({ text: printed.slice(from), nextOffset: printed.length }) },
        { channel: 'stderr', read: (from: number) => ({ text: 'oops'.slice(from), nextOffset: 4, lossy }) },
      ]
      const run = (): object => ({ done: end.promise, cancel: () => end.resolve({ status: 'killed' }) })
      const id = jobs.start({ kind: 'errand', label: 'Fetch', owner, output, run })
      printed += 'last'
      end.resolve({ status: 'completed', result: 'Fetched.' })
      await jobs.wait(id, 10_000, owner)
      const show = ({ chunks, result }: Output): string[] => [
        ...chunks.map(({ channel, text, gapBefore }) => `${channel} ${gapBefore ? '…' : ''}${text}`),
        ...(result ? [result] : []),
      ]
      return {
        looked: [show(jobs.readAt(id, 9, owner)), await outcome(() => jobs.readAt(id, -1, owner), /invalid/)],
        reads: [show(jobs.read(id, owner)), show(jobs.read(id, owner))],
        failures,
      }
    }),
    expected: {
      looked: [['stdout last'], 'invalid'],
      reads: [['stdout first', 'stderr …oops', 'stdout last', 'Fetched.'], []],
      failures: 1,
    },
    control: { why: 'Nothing was lost.', given: { lossy: false }, mustFail: ['reads'] },
  }),

  trial({
    id: 'shell/process-handle',
    claim:
      "A plugin's running command gives each piece of output once, with stderr marked. It can be killed once, and not after it has ended.",
    source: 'packages/shell/bash-local/README.md',
    given: { code: 3 },
    act: actInside(async ({ services: { shell }, files, soon }, { code, folder }) => {
      const start = async (command: string): Promise<Awaited<ReturnType<typeof shell.start>>> =>
        (Reflect.get(shell, 'execute') ?? shell.start).call(shell, shell.resolve({ workdir: folder, command }))
      const ended = await start(`printf out; printf err >&2; exit ${code}`)
      await ended.done
      const slow = await start('touch started; exec sleep 300')
      await soon(() => files.existsSync(`${folder}/started`))
      const running = [slow.status, slow.exitCode === null, slow.signal === null]
      const kills = [slow.kill(), slow.kill(), ended.kill()]
      await slow.done
      return {
        reads: [ended.readOutput(), ended.readOutput()],
        running,
        kills,
        ends: [ended, slow].map(({ status, exitCode, signal }) => `${status} ${exitCode} ${signal}`),
      }
    }),
    expected: {
      reads: [
        { delta: 'out\n[stderr]\nerr', lossy: false },
        { delta: '', lossy: false },
      ],
      running: ['running', true, true],
      kills: [true, false, false],
      ends: ['completed 3 null', 'killed null SIGTERM'],
    },
    control: { why: 'The command succeeds.', given: { code: 0 }, mustFail: ['ends'] },
  }),
]
