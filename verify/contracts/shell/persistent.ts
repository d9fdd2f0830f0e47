// The `bash` of the profile `sdk-minimal` and of the web app's minimal preset.
import { insert } from '../../support/core/rows.ts'
import { type Call, call, startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { ends } from './boot.ts'

const source = 'packages/shell/tool-bash-persistent/README.md'
const PACKAGES = ['terminal', 'terminal-bash', 'tool-bash-persistent']
/** An interactive bash ignores SIGTERM, so each end of a shell takes the whole time of grace. */
const QUICK_END = { id: 'terminal-bash', config: { disposeGraceMs: 500 } }
const bash = (command: string): Call => call('bash', { command })
const firstLines = (told: string[]): unknown[] => told.map((text) => text.split('\n')[0])

export const terminalTrial = trialsOn({
  needs: ['persistent-shell'],
  setup: (line) => ({
    profile: 'bare',
    rows: ['subprocess', 'sandbox-policy', 'commands', ...line.providersOf('workingDirectory', 'sessionProjections')],
    patches: [INSIDE, insert(...PACKAGES.map((id) => ({ id, name: `@deepseek-ai/dsh-${id}` }))), [QUICK_END]],
    permission: 'danger-full-access',
    env: { MY_TOKEN: 'hush' },
  }),
  start: startDesks,
})

export default [
  terminalTrial({
    id: 'shell/persistent-state',
    claim:
      "The persistent shell keeps its folder and variables for its own session alone, and has none of DSH's secrets. After `exit` it starts afresh.",
    source,
    given: { ending: 'exit 3' },
    async act(desk, { ending }) {
      desk.write({ 'sub/a': '' })
      const show = bash('echo "$PWD [$KEPT] [$MY_TOKEN]"')
      const [, kept = ''] = await desk.told(bash('cd sub; KEPT=yes'), show)
      const [other = ''] = await desk.neighbour().told(show)
      const [exited = '', fresh = ''] = await desk.told(bash(ending), show)
      return { shown: firstLines([kept, other, fresh]), exited: exited.match(/shell exited: code \d|was reset/g) }
    },
    expected: { shown: ['./sub [yes] []', '. [] []', '. [] []'], exited: ['shell exited: code 3', 'was reset'] },
    control: { why: 'Only a subshell exits.', given: { ending: '(exit 3)' }, mustFail: ['shown', 'exited'] },
  }),

  terminalTrial({
    id: 'shell/persistent-output',
    claim:
      'The persistent shell runs a command of several lines as written, and gives its exit code and its first 16,000 characters.',
    source,
    given: { length: 16_001, code: 12 },
    async act(desk, { length, code }) {
      const [quoted = '', full = '', over = '', lines = ''] = await desk.told(
        bash(`echo 'a\\n b' "it's"\n(exit ${code})`),
        bash("printf '%016000d' 0"),
        bash(`printf '%0${length}d' 0`),
        bash('seq 1500'),
      )
      return {
        quoted: [quoted.split('\n')[0], /exit code:? (\d+)\]$/.exec(quoted)?.[1]],
        cut: [full, over].map((text) => [/^0*/.exec(text)?.[0].length, text.includes('<response clipped>')]),
        inOrder: lines.match(/^\d+$/gm)?.filter((line, index) => Number(line) === index + 1).length,
      }
    },
    expected: {
      quoted: ["a\\n b it's", '12'],
      cut: [
        [16_000, false],
        [16_000, true],
      ],
      inOrder: 1500,
    },
    control: {
      why: 'The output fits, and the code is another.',
      given: { length: 16_000, code: 1 },
      mustFail: ['quoted', 'cut'],
    },
  }),

  terminalTrial({
    id: 'shell/persistent-ends-with-session',
    claim: 'Closing a session ends what its persistent shell left running.',
    source,
    given: { closes: true },
    async act(desk, { closes }) {
      await desk.turn(bash('sleep 300 & echo $! > pid'))
      if (closes) await desk.warm.release(desk.sessionId)
      return { ended: await ends(desk) }
    },
    expected: { ended: true },
    control: { why: 'The session stays open.', given: { closes: false }, mustFail: ['ended'] },
  }),
]
