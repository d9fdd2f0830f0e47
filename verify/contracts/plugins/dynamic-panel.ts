import { historyText } from '../../support/core/sessions.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { AGENT, ask, define, listed, run, runnerTrial as trial, verdict } from './runner.ts'

const source = 'packages/extensions/cordis-host-runner/README.md'
const PAGE = 'return function page() {}'

export default [
  trial({
    id: 'plugins/dynamic-user-run',
    claim:
      'A plugin that the user starts from the page counts as approved, and a second page joins the same run. The model is told when the user runs or removes it.',
    source,
    given: { inject: ['teapot'] },
    async act(desk, { inject }) {
      const host = `return { inject: ${JSON.stringify(inject)}, apply() {} }`
      const plugin = await define(desk, undefined, { code: { host, client: PAGE } })
      const { pluginId, packageId } = plugin
      const start = (): Promise<Data> => ask(desk, 'runHostHalf', AGENT, pluginId, packageId, 'run', null, false)
      const state = async (): Promise<string> => {
        const { status, host: half, client } = (await listed(desk, plugin))?.latestRun ?? {}
        return `${status}: ${half?.status}, ${client?.status}`
      }
      const [first, second] = [await start(), await start()]
      const states = [await state()]
      const settle = (pluginRunId: string): Promise<Data> =>
        ask(desk, 'settleUserRun', AGENT, pluginId, { ok: true, pluginRunId })
      const settled = [(await settle('stale')).ok, (await settle(first.pluginRunId)).ok]
      states.push(await state())
      await ask(desk, 'stop', AGENT, pluginId)
      states.push(await state())
      const again = (await run(desk, plugin)).status
      await ask(desk, 'undefineFromPanel', AGENT, pluginId)
      return {
        joined: [first.startedHere, second.startedHere, first.pluginRunId === second.pluginRunId],
        settled,
        states,
        again,
        told: historyText((await desk.play()).requests.at(-1))?.match(/it failed|succeeded|user removed/g),
      }
    },
    expected: {
      joined: [true, false, true],
      settled: [false, true],
      states: ['client-pending: waiting, pending', 'waiting: waiting, running', 'stopped: stopped, stopped'],
      again: 'starting',
      told: ['it failed', 'succeeded', 'user removed'],
    },
    control: { why: 'The plugin waits for nothing.', given: { inject: [] }, mustFail: ['states'] },
  }),

  trial({
    id: 'plugins/dynamic-announcements',
    claim:
      'Pages are told of each request to run a plugin and how it ended, and of each start and stop. A stop withdraws an open request, and a run that is aborted starts nothing.',
    source,
    given: { ending: 'stop' },
    async act(desk, { ending }) {
      const plugin = await define(desk, undefined, { code: { client: PAGE } })
      const seen = await inside(
        desk,
        async ({ ctx, services, agent }: Data, { pluginId, packageId, method }) => {
          const runner = services.dynamicCordisRunner
          const heard: string[] = []
          let requestId = ''
          const stops = ['request-run', 'request-run-resolved', 'dynamic-package', 'dynamic-retract'].map((name) =>
            ctx.on(`cordis/${name}`, (event: Data) => {
              requestId = event.requestId ?? requestId
              heard.push(
                [name, event.name, event.purpose, event.requiresApproval, event.outcome].filter(Boolean).join(' '),
              )
            }),
          )
          const request = (signal?: AbortSignal): Promise<Data> => runner.run(agent, pluginId, packageId, 'run', signal)
          const approve = (id: string | null): Promise<Data> =>
            runner.runHostHalf(agent, pluginId, packageId, 'run', id, false)
          const aborted = await request(AbortSignal.abort())
          await request()
          const refused = [(await approve(null)).ok]
          await runner[method](agent, pluginId)
          refused.push((await approve(requestId)).ok)
          await request()
          const { pluginRunId } = await approve(requestId)
          await runner.resolveRequestRun(requestId, { ok: true, pluginRunId })
          await runner.undefine(agent, pluginId)
          for (const stop of stops) stop()
          return { aborted, refused, heard }
        },
        { ...plugin, method: ending },
      )
      return { ...seen, aborted: verdict(seen.aborted as never) }
    },
    expected: {
      aborted: 'cancelled',
      refused: [false, false],
      heard: [
        'request-run Tide Tells. true',
        'request-run-resolved cancelled',
        'request-run Tide Tells. true',
        'dynamic-package Tide',
        'request-run-resolved approved',
        'dynamic-retract',
      ],
    },
    control: { why: 'The request is only looked at.', given: { ending: 'reference' }, mustFail: ['refused', 'heard'] },
  }),
]
