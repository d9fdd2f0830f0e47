import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { modeOf } from '../../support/core/modes.ts'
import { configured } from '../../support/trials/trials.ts'
import { awaitFile, bash, collect, ends, shellTrial as trial } from './boot.ts'

const source = 'packages/shell/tool-bash/README.md'

export default [
  trial({
    id: 'shell/result',
    claim: 'The model gets stdout, then stderr, then the exit code or signal. A command that fails is no tool error.',
    source,
    given: { ending: 'exit 3' },
    async act(desk, { ending }) {
      const commands = ['echo é', 'true', `echo err >&2; printf out; ${ending}`, 'exit 1', 'kill -KILL $$']
      const { calls } = await desk.turn(...commands.map((command) => bash(command)))
      return { told: calls.map(({ result }) => result), errors: calls.filter(({ error }) => error).length }
    },
    expected: {
      told: [
        'é\n',
        '(no output)',
        'out\n[stderr]\nerr\n[exit code: 3]',
        '(no output)\n[exit code: 1]',
        '(no output)\n[killed by signal: SIGKILL]',
      ],
      errors: 0,
    },
    control: { why: 'The command succeeds.', given: { ending: 'exit 0' }, mustFail: ['told'] },
  }),

  trial({
    id: 'shell/fresh-each-time',
    claim: "Each command gets a new shell with an empty stdin, in the session's folder or in `workdir` below it.",
    source,
    given: { workdir: 'sub' },
    async act(desk, { workdir }) {
      desk.write({ 'sub/a': '' })
      const [, next, below] = await desk.told(
        bash('cd sub; export LEFT=1'),
        bash('echo "$PWD [$LEFT] [$(cat)]"'),
        bash('pwd', { workdir }),
      )
      return { next, below }
    },
    expected: { next: '. [] []\n', below: './sub\n' },
    control: { why: 'Another folder is asked for.', given: { workdir: '.' }, mustFail: ['below'] },
  }),

  trial({
    id: 'shell/environment',
    claim:
      "A command inherits the user's variables but not `DSH_*`, is told its session and home, and has colour and pagers off.",
    source: 'packages/shell/shell-env/README.md',
    async act(desk) {
      const [user, terminal, own = ''] = await desk.told(
        bash('echo "$HARBOUR [$DSH_INHERITED]"'),
        bash('echo $NO_COLOR $TERM $PAGER $GIT_PAGER'),
        bash('echo $DSH_SHELL $DSH_SESSION_ID "$DSH_HOME"'),
      )
      return { user, terminal, own: own.replace(desk.dsh.home.path, '<home>') }
    },
    expected: { user: 'Brest []\n', terminal: '1 dumb cat cat\n', own: '1 session-shell-environment <home>\n' },
    control: { why: 'DSH is started without the variable.', setup: { env: {} }, mustFail: ['user'] },
  }),

  trial({
    id: 'shell/output-limit',
    claim:
      'Each stream is whole up to 64,000 bytes. Beyond that the model gets its end, and a private file has all of it.',
    source: 'packages/shell/bash-local/README.md',
    async act(desk) {
      const print = (bytes: number): string => `printf 'A%0${bytes - 2}dZ' 0`
      const told = await desk.told(bash(print(64_000)), bash(print(64_001)), bash(`${print(64_001)} >&2`))
      const path = /full output: (\/.+)\]/.exec(told[1] ?? '')?.[1]
      const brief = (text: string): string =>
        text.replace(/0{100,}/, ({ length }) => `<${length}>`).replace(/: \/.+\]/, ']')
      return {
        told: told.map(brief),
        stored: path && [brief(readFileSync(path, 'utf8')), modeOf(path), modeOf(dirname(path))],
      }
    },
    expected: {
      told: [
        'A<63998>Z',
        '<63999>Z\n[output truncated; full output]',
        '[stderr]\n<63999>Z\n[output truncated; full output]',
      ],
      stored: ['A<63999>Z', '600', '700'],
    },
    control: {
      why: 'The limit is one higher.',
      setup: configured('bash-sandbox', { maxOutputBytes: 64_001 }),
      mustFail: ['told', 'stored'],
    },
  }),

  trial({
    id: 'shell/split-character',
    claim: 'A character whose bytes are printed at different moments reaches the model whole.',
    source: 'packages/subprocess/subprocess-local/README.md',
    given: { rest: String.raw`\272\214` },
    act: async (desk, { rest }) => ({
      told: await desk.told(bash(String.raw`printf '\344'; sleep 0.3; printf '${rest}'`)),
    }),
    expected: { told: ['二'] },
    control: { why: 'Its last byte never comes.', given: { rest: String.raw`\272` }, mustFail: ['told'] },
  }),

  trial({
    id: 'shell/bad-arguments',
    claim:
      'With a blank description, a time limit that is not positive or a `workdir` that is missing, the command does not run.',
    source,
    given: { flaws: [{ description: ' ' }, { timeoutMs: 0 }, { timeoutMs: -1 }, { workdir: 'missing' }] as object[] },
    async act(desk, { flaws }) {
      const { calls } = await desk.turn(
        bash(' '),
        ...flaws.map((flaw) => bash(`echo ran >> "${desk.at('ran')}"`, flaw)),
      )
      return { refused: calls.map(({ error }) => error), ran: desk.read('ran') ?? '' }
    },
    expected: { refused: [true, true, true, true, true], ran: '' },
    control: { why: 'The arguments are sound.', given: { flaws: [{}, {}, {}, {}] }, mustFail: ['refused', 'ran'] },
  }),

  trial({
    id: 'shell/time-limit',
    claim: {
      '0.2': 'A command that outlasts `timeoutMs` goes on as a background job, whose later output can be collected.',
      '0.1': 'A command that outlasts `timeoutMs` is killed, and the model is told so.',
    },
    source,
    given: { command: `echo early; echo warning >&2; echo $$ > pid; ${awaitFile('go')}; echo late` },
    async act(desk, { command }) {
      const [told = ''] = await desk.told(bash(command, { timeoutMs: 3000 }))
      const id = /background job (\S+)\]/.exec(told)?.[1]
      desk.write({ go: '' })
      const [later = 'no job'] = id ? await desk.told(collect(id)) : []
      return {
        told: /\[(.* after \d+ms)/.exec(told)?.[1],
        early: `${told}${later}`.match(/^(?:early|warning)$/gm),
        later: later.replaceAll(/^(?:early|warning|\[stderr\])\n/gm, ''),
        ended: await ends(desk),
      }
    },
    expected: (line) =>
      line.pick({
        '0.2': {
          told: 'still running after 3000ms',
          early: ['early', 'warning'],
          later: 'late\n[status: completed, exit code: 0]',
          ended: true,
        },
        '0.1': { told: 'timed out after 3000ms', early: ['early', 'warning'], later: 'no job', ended: true },
      }),
    control: { why: 'The command ends at once.', given: { command: 'echo $$ > pid' }, mustFail: ['told'] },
  }),
]
