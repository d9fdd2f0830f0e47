import { actInside, inside } from '../../support/trials/inside.ts'
import { bash, ends, shellTrial as trial } from './boot.ts'

const SLEEPER = 'echo $$ > id; mv id pid; exec sleep 300'

export default [
  trial({
    id: 'shell/plugin-variables',
    claim:
      "A plugin can give commands a `DSH_` variable that it declares, until it withdraws it, but none of DSH's own or another plugin's.",
    source: 'packages/shell/shell-env/README.md',
    given: { own: 'DSH_TIDE' },
    async act(desk, { own }) {
      const refused = await inside(
        desk,
        async ({ ctx, services, agent, outcome }, first) => {
          const offer = (name: string, key: string): (() => void) =>
            services.shellEnv.register({
              name,
              variables: { [key]: { description: 'A fact.' } },
              resolve: () => ({ [key]: 'high' }),
            })
          const withdraw = offer('tide', first)
          ctx.on(
            'session/event',
            (session, { type }) => void (session === agent.session && type === 'turn/end' && withdraw()),
          )
          const keys = ['PATH', 'DSH_lower', 'DSH_HOME', 'DSH_SESSION_ID', 'DSH_TIDE']
          return Promise.all(
            keys.map((key) => outcome(() => offer(key, key)(), /invalid key|reserved key|already owned/)),
          )
        },
        own,
      )
      const show = bash('echo "[$DSH_TIDE]"')
      return { refused, told: [...(await desk.told(show)), ...(await desk.told(show))] }
    },
    expected: {
      refused: ['invalid key', 'invalid key', 'reserved key', 'reserved key', 'already owned'],
      told: ['[high]\n', '[]\n'],
    },
    control: { why: 'The plugin offers another.', given: { own: 'DSH_WIND' }, mustFail: ['refused', 'told'] },
  }),

  trial({
    id: 'shell/service',
    claim:
      "A plugin's command gets its stdin and its variables, even secret ones, and is ended at its time limit, which is at most 600 s.",
    source: 'packages/shell/bash-local/README.md',
    given: { slow: 'exec sleep 300' },
    act: actInside(async ({ services: { shell } }, { slow, folder }) => {
      const run = async (request: Parameters<typeof shell.resolve>[0]): ReturnType<typeof shell.run> => {
        const spec = shell.resolve({ workdir: folder, ...request })
        const execute = Reflect.get(shell, 'execute')
        return execute ? (await execute.call(shell, spec)).result() : shell.run(spec)
      }
      const env = { MY_TOKEN: 'mine', TERM: 'vt100', DSH_FACT: 'forged' }
      const fed = await run({
        command: 'cat; echo $MY_TOKEN $TERM $DSH_FACT',
        stdin: 'in ',
        env,
        dshEnv: { DSH_FACT: 'true' },
      })
      const { stdout } = await run({ command: 'printf 123456', stdoutMaxBytes: 4 })
      const late = await run({ command: slow, timeoutMs: slow ? 50 : undefined })
      return {
        fed: [fed.stdout.text, fed.exitCode, fed.timedOut],
        cut: [stdout.text, stdout.truncated],
        late: [late.timedOut, late.aborted, late.signal],
        limits: [undefined, 600_000, 600_001].map(
          (timeoutMs) => shell.resolve({ command: 'true', timeoutMs }).timeoutMs,
        ),
      }
    }),
    expected: {
      fed: ['in mine vt100 true\n', 0, false],
      cut: ['3456', true],
      late: [true, false, 'SIGTERM'],
      limits: [60_000, 600_000, 600_000],
    },
    control: { why: 'The command ends at once.', given: { slow: '' }, mustFail: ['late'] },
  }),

  trial({
    id: 'shell/cancel-ends-command',
    claim: 'Cancelling a turn ends the command that it was waiting for, and the call is an error.',
    source: 'packages/shell/tool-bash/README.md',
    given: { isInBackground: false },
    async act(desk, { isInBackground }) {
      await inside(
        desk,
        ({ agent, files }, pid) => {
          const watch = setInterval(() => {
            if (!files.existsSync(pid)) return
            clearInterval(watch)
            agent.cancel({ kind: 'user' })
          }, 10).unref()
        },
        desk.at('pid'),
      )
      const { calls } = await desk.turn(bash(SLEEPER, { run_in_background: isInBackground }), bash('sleep 300'))
      return { isError: calls[0]?.error, ended: await ends(desk) }
    },
    expected: { isError: true, ended: true },
    control: { why: 'The command is a job.', given: { isInBackground: true }, mustFail: ['ended'] },
  }),

  trial({
    id: 'shell/cards',
    claim:
      "A command's card for the page has its output apart from its exit code or signal, which only the last line can give.",
    source: 'packages/shell/tool-bash/README.md',
    given: { ending: '\n[exit code: 12]' },
    act: actInside(async ({ services }, { ending }) => {
      const tool = services.tools.get('bash')
      const input = { command: 'ls', description: 'List', workdir: 'sub' }
      const texts = [`a${ending}`, 'a\n[killed by signal: SIGKILL]', 'a\n[exit code: 1]\nb']
      return {
        call: tool?.presentCall?.(input),
        results: texts.map((text) =>
          tool?.presentResult?.(input, { content: [{ type: 'text', text }], isError: false }),
        ),
      }
    }),
    expected: {
      call: { card: 'terminal', title: 'ls', description: 'List', cwd: 'sub' },
      results: [
        { card: 'terminal', output: 'a', exitCode: 12 },
        { card: 'terminal', output: 'a', signal: 'SIGKILL' },
        { card: 'terminal', output: 'a\n[exit code: 1]\nb', exitCode: 0 },
      ],
    },
    control: { why: 'The command succeeded.', given: { ending: '' }, mustFail: ['results'] },
  }),
]
