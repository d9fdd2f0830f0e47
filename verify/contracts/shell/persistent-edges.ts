import { call } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { terminalTrial as trial } from './persistent.ts'

const source = 'packages/shell/tool-bash-persistent/README.md'

export default [
  trial({
    id: 'shell/persistent-losses',
    claim:
      'The persistent shell says when the start of an output has scrolled away, and when a signal has ended it. It runs no blank command.',
    source,
    given: { lines: 10_100 },
    async act(desk, { lines }) {
      const commands = [' ', `yes '' | head -n ${lines}; echo last`, 'echo dying; kill -KILL $$']
      const [blank, long, killed] = (await desk.turn(...commands.map((command) => call('bash', { command })))).calls
      return {
        blank: blank?.error,
        long: long?.result?.match(/scrollback|last/g),
        killed: killed?.result?.match(/^dying|signal: \w+|was reset/gm),
      }
    },
    expected: { blank: true, long: ['scrollback', 'last'], killed: ['dying', 'signal: SIGKILL', 'was reset'] },
    control: { why: 'The output is short.', given: { lines: 1 }, mustFail: ['long'] },
  }),

  trial({
    id: 'shell/persistent-config',
    claim:
      'The persistent shell and its terminal load only with a backend, whole and positive limits, and a read that fits in the scrollback.',
    source,
    given: { limit: 0 },
    act: actInside(async ({ agent, load, outcome, configOf }, { limit }) => {
      const flaws = {
        'tool-bash-persistent': [
          { backendType: ' ' },
          { timeoutMs: limit },
          { maxOutputChars: limit },
          { maxOutputChars: 1.5 },
          { description: ' ' },
        ],
        'terminal-bash': [
          { backendType: '' },
          { rows: limit },
          { cols: 1.5 },
          { scrollbackMaxBytes: 9 },
          { handoffGraceMs: 1 },
        ],
      }
      const accepted = []
      for (const [name, changes] of Object.entries(flaws))
        for (const change of [{}, ...changes]) {
          const plugin: Data = await load(name as never)
          const fiber = agent.ctx.plugin(plugin, { backendType: 'spare', ...change })
          if ((await outcome(() => fiber)) === 'ok') accepted.push([name, ...Object.keys(change)].join(' '))
          await fiber.dispose()
        }
      const { timeoutMs, idleSilenceMs, scrollbackMaxBytes } = configOf('terminal-bash')
      return {
        accepted,
        defaults: [configOf('tool-bash-persistent').timeoutMs, timeoutMs, idleSilenceMs, scrollbackMaxBytes],
      }
    }),
    expected: {
      accepted: ['tool-bash-persistent', 'terminal-bash'],
      defaults: [300_000, 30_000, 3000, 4 * 1024 * 1024],
    },
    control: { why: 'The limits are 1.', given: { limit: 1 }, mustFail: ['accepted'] },
  }),
]
