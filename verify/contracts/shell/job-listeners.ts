import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from './boot.ts'

export default trial({
  id: 'shell/job-listeners',
  claim:
    "Listeners hear each change of an owner's jobs, and each end once, with whether its owner knows of it already. One that throws stops no other, and a job whose work rejects has failed.",
  source: 'packages/jobs/jobs-local/README.md',
  needs: ['job-listeners'],
  given: { isAwaited: true },
  act: actInside(async ({ ctx, agent, soon }, { isAwaited }) => {
    const jobs = ctx.get('jobs') as Data
    const changes: string[] = []
    const ends: string[] = []
    const stops = [
      ...['onJobsChanged', 'onJobDone'].map((name) => jobs[name](() => JSON.parse('{'))),
      jobs.onJobsChanged((owner: unknown) => owner === agent && changes.push(jobs.list(agent).at(-1).status)),
      jobs.onJobDone(({ label, status, reported }: Data) => ends.push(`${label} ${status} ${reported}`)),
    ]
    const play = async (label: string, work: (id: string, end: Data) => unknown): Promise<void> => {
      const end = Promise.withResolvers()
      const run = (): object => ({ done: end.promise, cancel: () => end.resolve({ status: 'killed' }) })
      await work(jobs.start({ kind: 'errand', label, owner: agent, run }), end)
      await soon(() => ends.at(-1)?.startsWith(label))
    }
    await play('awaited', (id, end) => {
      end.resolve({ status: 'completed' })
      return isAwaited && jobs.wait(id, 15_000, agent)
    })
    await play('killed', (id) => jobs.kill(id, agent))
    await play('broken', (id, end) => {
      end.reject(new Error('aground'))
      return jobs.wait(id, 15_000, agent)
    })
    for (const stop of stops) stop()
    return { changes, ends }
  }),
  expected: {
    changes: ['running', 'completed', 'running', 'stopping', 'killed', 'running', 'failed'],
    ends: ['awaited completed true', 'killed killed true', 'broken failed true'],
  },
  control: { why: 'Nobody waits for the first job.', given: { isAwaited: false }, mustFail: ['ends'] },
})
