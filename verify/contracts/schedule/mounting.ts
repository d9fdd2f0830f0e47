import { defineContract } from 'dsh-kit'
import { insert } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import { SOURCE as source } from './planner.ts'

const TOOLS = ['schedule_create', 'schedule_delete', 'schedule_list', 'schedule_update']
const TOOL_ROW = { id: 'tool-schedule', name: '@deepseek-ai/dsh-tool-schedule' }

const scheduleTools = (names: string[] | undefined): string[] | undefined =>
  names?.filter((name) => name.startsWith('schedule')).toSorted()

export default [
  defineContract({
    id: 'schedule/not-mounted-by-default',
    claim: {
      '0.2': 'A session of the web app as shipped is offered all four schedule tools, with no patch.',
      '0.1': 'A session of the web app as shipped is offered no schedule tool.',
    },
    source: 'docs/tool-catalog.md',
    hazard: {
      '0.2': undefined,
      '0.1': 'Until a patch mounts `@deepseek-ai/dsh-schedule`, a model that promises a reminder has set none.',
    },
    needs: ['schedule', 'web'],
    setup: { model: ['I see.'] },
    async run({ dsh, line, check }) {
      const { requests } = await (await dsh.web()).run('Remind me tomorrow.')
      const tools = offered(requests[0])
      check('stock-tools').includes(tools, 'read')
      check('schedule-tools').equal(scheduleTools(tools), line.pick({ '0.2': TOOLS, '0.1': [] }))
    },
    control: {
      '0.2': {
        why: 'A patch turns the service off.',
        setup: { patches: [[{ id: 'schedule', disabled: true }]] },
        mustFail: ['schedule-tools'],
      },
      '0.1': {
        why: 'A patch mounts it.',
        setup: ({ automation }) => ({ patches: [automation.schedulePatch] }),
        mustFail: ['schedule-tools'],
      },
    },
  }),

  defineContract({
    id: 'schedule/pending-off-web',
    claim:
      "Without the web app's session controller the schedule row stays pending, no tool is offered, and DSH exits 0.",
    source,
    hazard: 'A one-shot or SDK run cannot set a reminder, and only stderr says so. Run schedules under `dsh web`.',
    needs: ['schedule', 'schedule-host'],
    setup: {
      profile: 'bare',
      model: ['I see.'],
      patches: [insert({ id: 'schedule', name: '@deepseek-ai/dsh-schedule' }, TOOL_ROW)],
    },
    leavesOut: ['schedule', TOOL_ROW.id],
    async run({ dsh, check }) {
      const { exit, stderr, requests } = await dsh.headless('Remind me tomorrow.')
      check('warning').matches(stderr, /schedule.*pending \(waiting for services?: [^)]*sessionController/)
      check('schedule-tools').equal(scheduleTools(offered(requests[0])), [])
      check('exit').equal(exit, 0)
    },
    control: { why: 'The row is left out.', setup: { patches: [] }, mustFail: ['warning'] },
  }),
]
