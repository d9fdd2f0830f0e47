import { type Contract, defineContract } from 'dsh-kit'

function refusal(name: string, claim: string, args: string[], message: RegExp): Contract {
  return defineContract({
    id: `headless/${name}`,
    claim,
    source: 'packages/bundle/headless/README.md',
    needs: ['headless'],
    setup: { profile: 'bare', model: ['Hi.'] },
    given: { args },
    async run({ dsh, given, check }) {
      const run = await dsh.headless(undefined, { args: given.args })
      check('exit').equal(run.exit, 1)
      check('stderr').matches(run.stderr, message)
      check('stdout').equal(run.stdout, '')
      check('requests').equal(run.requests.length, 0)
    },
    control: {
      why: 'A proper task is given.',
      given: { args: ['Say hi.'] },
      mustFail: ['exit', 'stderr', 'requests'],
    },
  })
}

export default [
  refusal('no-task', 'With no task, it exits 1 with an error and calls no model.', [], /task is required/),
  refusal(
    'blank-task',
    'A task of white space, as an empty shell variable gives, is refused and calls no model.',
    [' \t'],
    /task is required/,
  ),
]
