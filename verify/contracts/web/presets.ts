import { modeOf } from '../../support/core/modes.ts'
import { offered } from '../../support/core/sessions.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'

const source = 'packages/preset/agent-presets/README.md'

const STANDARD = `ask_user_question bash create_goal edit exit_plan_mode get_goal glob grep interrupt_agent job_kill
  job_list job_output list_agents read read_image send_message skill subagent subagent_fork todo_write update_goal
  web_search workflow write`
const STANDARD_OF_0_2 =
  'present schedule_create schedule_delete schedule_list schedule_update web_fetch working_directory'

const sorted = (...lists: string[]): string => lists.join(' ').split(/\s+/).toSorted().join(' ')

interface Preset {
  id: string
  isDefault: boolean
  broken?: string
}

export async function presetsOf(client: Client): Promise<Preset[]> {
  return (await client.ask<{ presets: Preset[] }>(['agentPresets/list'], ['agentPreset.list'])).presets
}

export function choosePreset(client: Client, agentPreset: string): Promise<string> {
  const { sessionId } = client
  return codeOf(
    client.ask(
      ['agentPresets/select', { agentId: sessionId, agentPreset }],
      ['agentPreset.select', { sessionId, agentPreset }],
    ),
  )
}

async function toolsOf(client: Client): Promise<string | undefined> {
  await client.say('Word one.')
  return offered(client.requests.at(-1))?.toSorted().join(' ')
}

export default [
  trial({
    id: 'web/stock-presets',
    claim:
      'The web app has four agent presets, `standard` by default, and each offers the model exactly its own tools.',
    source,
    given: { isNamed: true },
    async act(client, { isNamed }) {
      const presets = await presetsOf(client)
      const tools: Record<string, unknown> = {}
      for (const { id } of presets)
        tools[id] = await toolsOf(
          await client.neighbour(id).open({ cwd: client.folder, ...(isNamed && { agentPreset: id }) }),
        )
      return { listed: presets.map(({ id, isDefault, broken = '' }) => `${id}${isDefault ? '*' : ''}${broken}`), tools }
    },
    expected: (line) =>
      line.pick({
        '0.2': {
          listed: ['standard*', 'ptc', 'minimal', 'cordis'],
          tools: {
            standard: sorted(STANDARD, STANDARD_OF_0_2),
            ptc: 'run_code',
            minimal: 'bash read_image working_directory',
            cordis: sorted(STANDARD, STANDARD_OF_0_2, 'cordis_inspect_list cordis_inspect_query plugin_manager'),
          },
        },
        '0.1': {
          listed: ['standard*', 'code', 'minimal', 'cordis'],
          tools: {
            standard: sorted(STANDARD, 'ralph'),
            code: 'run_code',
            minimal: 'bash str_replace_editor',
            cordis: sorted(
              STANDARD,
              'ralph cordis_define cordis_run cordis_stop cordis_undefine',
              'cordis_inspect_list cordis_inspect_query cordis_inspect_self',
            ),
          },
        },
      }),
    control: { why: 'No preset is named.', given: { isNamed: false }, mustFail: ['tools'] },
  }),

  trial({
    id: 'web/preset-choice',
    claim:
      'A blank session can change its preset, but not to an unknown one. The first turn fixes it, and a fork keeps it.',
    source,
    given: { chosen: 'minimal' },
    async act(client, { chosen }) {
      await client.open()
      const answers = [await choosePreset(client, 'unknown'), await choosePreset(client, chosen)]
      const tools = [await toolsOf(client)]
      answers.push(await choosePreset(client, 'standard'))
      tools.push(await toolsOf(client), await toolsOf(await client.fork()))
      return { answers, isStandard: tools.map((names) => names?.includes('todo_write')) }
    },
    expected: (line) => ({
      answers: [spelt(line, 'agent-preset/not-found'), 'ok', spelt(line, 'agent-preset/locked')],
      isStandard: [false, false, false],
    }),
    control: { why: 'The default is chosen.', given: { chosen: 'standard' }, mustFail: ['isStandard'] },
  }),

  trial({
    id: 'web/own-presets',
    claim:
      "A preset's copy is private to the user, replaces none, and stays in the presets' folder. An edit holds for the next session, and the copy can be removed.",
    source,
    needs: ['web', 'preset-folders'],
    given: { second: 'mine' },
    async act(client, { second }) {
      const { home } = client.dsh
      const copy = (agentPreset: string): Promise<string> =>
        codeOf(client.ask(['agentPreset.copy', { from: 'minimal', agentPreset }]))
      const copies = [await copy('mine'), await copy(second), await copy('standard'), await copy('../outside')]
      const file = '.agent-presets/mine/agent.cordis.yml'
      const modes = [modeOf(home.at('.agent-presets/mine')), modeOf(home.at(file))]
      const fields = { cwd: client.folder, agentPreset: 'mine' }
      const before = await client.neighbour('before').open(fields)
      home.write(file, '[]\n')
      const tools = [await toolsOf(before), await toolsOf(await client.neighbour('after').open(fields))]
      home.write(file, 'not: a list\n')
      const broken = await codeOf(client.neighbour('broken').open(fields))
      await client.ask(['agentPreset.remove', { agentPreset: 'mine' }])
      return {
        copies,
        modes,
        hasBash: tools.map((names) => names?.includes('bash')),
        broken,
        left: [home.has(file), home.has('outside')],
      }
    },
    expected: {
      copies: ['ok', ...Array(3).fill('agent-preset-invalid')],
      modes: ['700', '600'],
      hasBash: [true, false],
      broken: 'agent-preset-invalid',
      left: [false, false],
    },
    control: { why: 'The second name is free.', given: { second: 'yours' }, mustFail: ['copies'] },
  }),
]
