import { readdirSync } from 'node:fs'
import { defineContract, type Dsh } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'

const source = 'apps/cli/README.md'

/** The exit code, and whether the output is only an error that names this word. */
async function refusal(dsh: Dsh, line: string, word: string): Promise<unknown[]> {
  const { exit, stdout, stderr } = await dsh.cli(line.split(' ').filter(Boolean))
  return [exit, stdout === '' && stderr.includes(word)]
}

export default [
  defineContract({
    id: 'composition/launcher-refusals',
    claim:
      'With no profile, a profile name that is a path, two dumps at once, or an argument that a dump would ignore, DSH exits 1 and says why.',
    source,
    given: { ignored: 'task' },
    async run({ dsh, given, check }) {
      const patch = dsh.workspace.write('empty.yml', '[]\n')
      const lines = {
        'no-profile': ['', '--profile'],
        path: ['--profile ../beside --dump-config', '../beside'],
        'two-dumps': ['--profile headless --dump-config --dump-default-config', '--dump-default-config'],
        argument: [`--profile headless --dump-config ${given.ignored}`, 'task'],
        patch: [`--profile headless --dump-default-config --patch ${patch}`, '--patch'],
      }
      dsh.home.write('beside/package.json', JSON.stringify({ dsh: { profile: { bundles: [] } } }))
      for (const [name, [line = '', word = '']] of Object.entries(lines))
        check(name).equal(await refusal(dsh, line, word), [1, true])
    },
    control: { why: 'The dump gets no argument.', given: { ignored: '' }, mustFail: ['argument'] },
  }),

  defineContract({
    id: 'composition/launcher-answers',
    claim: '`--version` and `--help` answer with exit 0, and boot nothing. `plugin` with nothing to do is refused.',
    source,
    given: { flag: '--version' },
    async run({ dsh, given, check }) {
      const [version, help] = [await dsh.cli([given.flag]), await dsh.cli(['--help'])]
      check('version').equal([version.exit, version.stdout === `${dsh.version}\n`], [0, true])
      check('help').equal([help.exit, help.stdout.includes('--dump-config')], [0, true])
      check('plugin').equal(await refusal(dsh, 'plugin --profile mine', 'pnpm arguments'), [1, true])
    },
    control: { why: 'The flag is another.', given: { flag: '-h' }, mustFail: ['version'] },
  }),

  defineContract({
    id: 'composition/profile-reset',
    claim:
      '`--from-default-profile` replaces a custom profile with a fresh copy of a shipped one. With an unknown template, or aimed at a shipped profile, it deletes nothing.',
    source,
    needs: ['profile-reset'],
    given: { template: 'headless' },
    async run({ dsh, given, check }) {
      for (const name of ['mine', 'web', 'Web', 'desktop']) dsh.home.write(`profiles/${name}/notes`, 'Mine.')
      const reset = async (name: string, template: string): Promise<unknown[]> => [
        (await dsh.cli(['--profile', name, '--from-default-profile', template, '--dump-config'])).exit,
        dsh.home.has(`profiles/${name}/notes`),
      ]
      check('unknown').equal(await reset('mine', 'unknown'), [1, true])
      check('shipped').equal(await reset('web', 'headless'), [1, true])
      check('shipped-in-capitals').equal(await reset('Web', 'headless'), [1, true])
      check('desktop').equal(await reset('desktop', 'headless'), [1, true])
      check('replaced').equal(await reset('mine', given.template), [0, false])
      check('nothing-staged').equal(
        readdirSync(dsh.home.at('profiles')).filter((name) => name.startsWith('.')),
        [],
      )
      check('bundles').includes(dsh.home.read('profiles/mine/package.json') ?? '', '@deepseek-ai/dsh-headless')
    },
    control: { why: 'The template is unknown.', given: { template: 'other' }, mustFail: ['replaced', 'bundles'] },
  }),

  defineContract({
    id: 'composition/second-signal',
    claim: 'A second signal ends a shutdown that a plugin holds up, at once and with its own exit code.',
    source,
    needs: ['headless'],
    setup: {
      profile: 'bare',
      model: [{ hang: true }],
      patches: [insert(pluginRow('composition/stubborn'))],
      exitGuard: false,
    },
    given: { second: 'SIGINT' as NodeJS.Signals },
    async run({ dsh, given, check }) {
      const child = dsh.spawn(dsh.command('headless', {}, ['Wait.']))
      await child.until('the request', () => dsh.model.requests.length)
      const [{ exit }] = await Promise.all([
        child.stop('SIGTERM'),
        child.prints(/holding/).then(() => child.stop(given.second)),
      ])
      check('exit').equal(exit, 130)
    },
    control: { why: 'The second signal is as the first.', given: { second: 'SIGTERM' }, mustFail: ['exit'] },
  }),

  defineContract({
    id: 'composition/cleanup-deadline',
    claim: "At exit, a plugin's cleanup gets five seconds. DSH then ends with the code that was asked for.",
    source,
    needs: ['headless'],
    setup: { profile: 'bare', model: [{ hang: true }], exitGuard: false },
    given: { steps: [4999, 1] },
    async run({ dsh, given, check }) {
      const patches = [insert(pluginRow('composition/overdue', given))]
      const child = dsh.spawn(dsh.command('headless', { patches }, ['Wait.']))
      await child.until('the request', () => dsh.model.requests.length)
      await child.prints(/listening/)
      check('exit').equal((await child.stop('SIGUSR2')).exit, 7)
      check('reached').equal(notesOf(dsh)('cleaning'), [4999])
    },
    control: { why: 'The first step is too long.', given: { steps: [5000] }, mustFail: ['reached'] },
  }),
]
