import { historyText, logged } from '../../support/core/sessions.ts'
import { answers, commandTrial as trial, outcomeIn } from './boot.ts'

const source = 'packages/interaction/commands/README.md'

export default [
  trial({
    id: 'commands/parsing',
    claim: 'Only a line that starts with a slash and an exact name runs a command, which gets the rest untouched.',
    source,
    given: { others: ['hail', ' /hail', '/Hail', '/hailing', '/hail/x', '/hai'] },
    act: async (desk, { others }) => ({
      run: await answers(desk, '/hail', '/hail  "Ada" \nBo '),
      others: await answers(desk, ...others),
    }),
    expected: { run: ['success: []', 'success: [  "Ada" \nBo ]'], others: Array(6).fill('unknown') },
    control: { why: 'The lines are exact.', given: { others: Array(6).fill('/hail') }, mustFail: ['others'] },
  }),

  trial({
    id: 'commands/logged-not-sent',
    claim: 'A command and its answer are logged, and neither reaches the model, then or in the next turn.',
    source,
    given: { line: '/hail Ada' },
    async act(desk, { line }) {
      const run = await desk.command(line)
      const next = historyText((await desk.turn()).requests[0])
      return {
        logged: [
          ...logged(run, 'command/run', 'name'),
          ...logged(run, 'command/run', 'args'),
          ...logged(run, 'command/done', 'text'),
        ],
        sent: [run.requests.length, next?.includes('Ada')],
      }
    },
    expected: { logged: ['hail', ' Ada', '[ Ada]'], sent: [0, false] },
    control: {
      why: 'The command is one that speaks to the model.',
      given: { line: '/plan Ada' },
      mustFail: ['logged', 'sent'],
    },
  }),

  trial({
    id: 'commands/private-input',
    claim: 'The input of a command with `recordInput: false` is in no event.',
    source,
    given: { name: 'whisper' },
    async act(desk, { name }) {
      const run = await desk.command(`/${name} combination`)
      return { ran: logged(run, 'command/done', 'kind'), logged: JSON.stringify(run.events).includes('combination') }
    },
    expected: { ran: ['success'], logged: false },
    control: { why: 'The command is an ordinary one.', given: { name: 'hail' }, mustFail: ['logged'] },
  }),

  trial({
    id: 'commands/failures',
    claim: 'A command that refuses, throws or returns no result is logged as an error, and the session goes on.',
    source,
    given: { lines: ['/refuse', '/snap', '/mumble'] },
    async act(desk, { lines }) {
      const runs = []
      for (const line of lines) runs.push(await desk.command(line))
      return {
        logged: runs.flatMap((run) => logged(run, 'command/done', 'kind')),
        said: runs.map(({ command }) => command?.text),
        next: (await desk.turn()).final,
      }
    },
    expected: {
      logged: ['error', 'error', 'error'],
      said: ['Not today.', 'snapped', 'command "mumble" handler must return a CommandResult'],
      next: 'Done.',
    },
    control: { why: 'The command succeeds.', given: { lines: ['/hail'] }, mustFail: ['logged', 'said'] },
  }),

  trial({
    id: 'commands/names',
    claim: 'A plugin cannot take a name that is in use or one with capitals or spaces, and the first command stays.',
    source,
    given: { names: ['hail', 'Wave', 'a b'] },
    act: async (desk, { names }) => ({
      added: (await answers(desk, ...names.map((name) => `/add ${name}`), '/add wave_2-b')).map(outcomeIn),
      after: await answers(desk, '/hail', '/wave_2-b'),
    }),
    expected: { added: ['error', 'error', 'error', 'success'], after: ['success: []', 'success: Added.'] },
    control: { why: 'The names are free and sound.', given: { names: ['a', 'b', 'c'] }, mustFail: ['added'] },
  }),
]
