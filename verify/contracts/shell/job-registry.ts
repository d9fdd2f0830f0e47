import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from './boot.ts'

const source = 'packages/jobs/jobs-local/README.md'

export default [
  trial({
    id: 'shell/job-memory',
    claim:
      'A job keeps its last 256 KiB, cut between characters, and says what it lost. Once it has ended it keeps all that is unread, then 16 KiB.',
    source,
    needs: ['job-events'],
    given: { count: 87_382 },
    act: actInside(async ({ services, agent: { id: owner } }, { count }) => {
      const { jobs }: Data = services
      const [end, started] = [Promise.withResolvers<object>(), Promise.withResolvers<Data>()]
      const run = (handle: Data): object => (started.resolve(handle), { done: end.promise, cancel() {} })
      const id = jobs.start({ kind: 'errand', label: 'Fetch', owner, run })
      const { append } = await started.promise
      const show = ({ chunks, lossy }: Data): string =>
        [
          lossy,
          ...chunks.map(({ at, text, gapBefore }: Data) => `${at}${gapBefore ? '…' : '+'}${Buffer.byteLength(text)}`),
        ].join(' ')
      append('a')
      append('b'.repeat(262_143))
      const running = [show(jobs.readAt(id, 0, owner))]
      append('c')
      running.push(show(jobs.readAt(id, 0, owner)), show(jobs.readAt(id, 1, owner)))
      append('二'.repeat(count))
      end.resolve({ status: 'completed' })
      await jobs.wait(id, 10_000, owner)
      return {
        running,
        ended: [show(jobs.read(id, owner)), show(jobs.readAt(id, 0, owner))],
        output: jobs.get(id, owner).output,
      }
    }),
    expected: {
      running: ['false 0+1 1+262143', 'true 1+262143 262144+1', 'false 1+262143 262144+1'],
      ended: ['true 262148…262143', 'true 507908…16383'],
      output: { total: 524_291, earliest: 507_908 },
    },
    control: { why: 'The last piece fits.', given: { count: 87_381 }, mustFail: ['ended', 'output'] },
  }),

  trial({
    id: 'shell/job-channels',
    claim:
      "The model gets a job's output, then its stderr, a word of any gap and its result, and nothing of its `log` channel. Its status has its progress.",
    source: 'packages/jobs/tool-jobs/README.md',
    needs: ['job-events'],
    given: { channel: 'log' },
    act: actInside(async ({ services, agent }, { channel }) => {
      const { jobs, tools }: Data = services
      const [end, started] = [Promise.withResolvers<object>(), Promise.withResolvers<Data>()]
      const run = (handle: Data): object => (started.resolve(handle), { done: end.promise, cancel() {} })
      const job_id = jobs.start({ kind: 'errand', label: 'Fetch', owner: agent.id, run })
      const { append, updateProgress } = await started.promise
      const read = async (): Promise<string> => {
        const { signal } = new AbortController()
        const { content } = await tools.execute({
          callId: 'read',
          name: 'job_output',
          arguments: { job_id },
          agent,
          signal,
        })
        return content[0].text.replace(/\[.*dropped.*\]/, '[dropped]')
      }
      append('err', { channel: 'stderr' })
      append('chatter', { channel })
      append('out')
      updateProgress('half')
      const first = await read()
      append('more', { gapBefore: true })
      const ending = jobs.wait(job_id, 10_000, agent.id)
      end.resolve({ status: 'completed', result: 'Fetched.' })
      await ending
      return { told: [first, await read()] }
    }),
    expected: {
      told: ['out\n[stderr]\nerr\n[status: running, half]', 'more\n[dropped]\nFetched.\n[status: completed]'],
    },
    control: { why: 'The chatter is output.', given: { channel: 'stdout' }, mustFail: ['told'] },
  }),

  trial({
    id: 'shell/job-holds-place',
    claim:
      'A job holds its place until it has really stopped, and stays running if its cancel throws. One that fails to start takes none.',
    source,
    given: { count: 10 },
    act: actInside(async ({ services, agent, outcome }, { count }) => {
      const { jobs }: Data = services
      const owner = 'events' in jobs ? agent.id : agent
      const end = Promise.withResolvers<object>()
      const fail = (): never => {
        throw new Error('stuck')
      }
      const start = (cancel = (): void => {}): string =>
        jobs.start({ kind: 'errand', label: 'Fetch', owner, run: () => ({ done: end.promise, cancel }) })
      const unborn = await outcome(() => jobs.start({ kind: 'errand', label: 'Fetch', owner, run: fail }))
      const ids = [start(fail), ...Array.from({ length: count - 1 }, () => start())]
      const kills = [await outcome(() => jobs.kill(ids[0], owner)), await outcome(() => jobs.kill(ids[1], owner))]
      const states = ids.slice(0, 2).map((id) => jobs.get(id, owner).status)
      const another = await outcome(() => ids.push(start()), /limit/)
      const endings = ids.map((id) => jobs.wait(id, 10_000, owner))
      end.resolve({ status: 'killed' })
      await Promise.all(endings)
      return { unborn, kills, states, another }
    }),
    expected: { unborn: 'stuck', kills: ['stuck', 'ok'], states: ['running', 'stopping'], another: 'limit' },
    control: { why: 'A place is free.', given: { count: 9 }, mustFail: ['another'] },
  }),

  trial({
    id: 'shell/jobs-and-archiving',
    claim:
      "A session's running jobs count as its activity, and archiving it stops them. A job with no owner is seen by all, and goes on.",
    source,
    needs: ['job-events'],
    given: { isOwned: false },
    act: actInside(async ({ ctx, services, agent: { id: sessionId }, outcome }, { isOwned }) => {
      const [{ jobs }, events]: Data[] = [services, ctx]
      const reasons: string[] = []
      const start = (label: string, owner?: string): string => {
        const end = Promise.withResolvers<object>()
        const cancel = (why: string): void => (reasons.push(`${label}: ${why}`), end.resolve({ status: 'killed' }))
        return jobs.start({ kind: 'errand', label, owner, run: () => ({ done: end.promise, cancel }) })
      }
      const ids = [start('own', sessionId), start('shared', isOwned ? sessionId : undefined)]
      const endings = ids.map((id) => jobs.wait(id, 10_000, sessionId))
      const activity = async (): Promise<string[]> =>
        (await events.waterfall('workspace/session-activity', { sessionId }, async () => [])).map(
          ({ kind, items }: Data) => `${kind} ${items.map(({ label }: Data) => label)}`,
        )
      const before = await activity()
      const seenByOthers = jobs.list('another').map(({ label }: Data) => label)
      await events.parallel('workspace/session-stop', { sessionId })
      const stopped = [...reasons]
      jobs.kill(ids[1], sessionId)
      await Promise.all(endings)
      jobs.remove(ids[1], sessionId)
      return {
        activity: [before, await activity()],
        seenByOthers,
        stopped,
        orphan: await outcome(() => start('lost', 'gone'), /no live agent/),
      }
    }),
    expected: {
      activity: [['job own'], []],
      seenByOthers: ['shared'],
      stopped: ['own: session archived'],
      orphan: 'no live agent',
    },
    control: {
      why: 'The session owns both.',
      given: { isOwned: true },
      mustFail: ['activity', 'seenByOthers', 'stopped'],
    },
  }),

  trial({
    id: 'shell/job-tool-config',
    claim: 'The job tools do not load with a default wait above their longest, or with a fraction of a wake.',
    source: 'packages/jobs/tool-jobs/README.md',
    given: { waitTimeoutMs: 101 },
    act: actInside(async ({ agent, load, outcome }, { waitTimeoutMs }) => {
      const plugin = await load('tool-jobs' as never)
      const loads = []
      for (const config of [
        { waitTimeoutMs: 100 },
        { waitTimeoutMs },
        { waitTimeoutMs: 1, maxConsecutiveWakes: 1.5 },
      ]) {
        const fiber = agent.ctx.plugin(plugin, { maxWaitTimeoutMs: 100, ...config } as never)
        loads.push(await outcome(() => fiber, /waitTimeoutMs|maxConsecutiveWakes/))
        await fiber.dispose()
      }
      return { loads }
    }),
    expected: { loads: ['ok', 'waitTimeoutMs', 'maxConsecutiveWakes'] },
    control: { why: 'The wait fits.', given: { waitTimeoutMs: 99 }, mustFail: ['loads'] },
  }),
]
