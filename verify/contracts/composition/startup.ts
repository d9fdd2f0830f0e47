import { globSync, readFileSync } from 'node:fs'
import { defineContract, defineScene, type Patch, patchText } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { notesOf } from '../../support/core/notes.ts'
import { IMPORT_NOTE, insert, pluginRow } from '../../support/core/rows.ts'

const source = 'packages/boot/app-boot/README.md'
const bare = { profile: 'bare', model: ['Hi.'] }
const SOUND = 'export function apply() {}'
const waiting = (id: string): Patch => [{ id, inject: ['teapot'] }]

const stalled = defineScene({
  setup: { ...bare, patches: [waiting('agent-loop')] },
  leavesOut: ['agent-loop'],
  async play({ dsh }) {
    const run = await dsh.headless('Say hi.')
    const logs = globSync(dsh.home.at('logs/startup-*.log'))
    return {
      run,
      folderMode: modeOf(dsh.home.at('logs')),
      logs: logs.map((path) => ({ path, mode: modeOf(path), text: readFileSync(path, 'utf8') })),
    }
  },
})

const dumped = defineScene({
  setup: { profile: 'bare' },
  given: { row: pluginRow('plugins/lifecycle'), missing: 'no-such-package' },
  async play({ dsh, given }) {
    const loud = dsh.workspace.write(
      'loud.mjs',
      `${IMPORT_NOTE}\nconsole.log('Loud.')\nexport const apply = () => note('applied', true)`,
    )
    const rows = insert(
      { ...given.row, id: 'mine' },
      { id: 'loud', name: loud },
      { id: 'team', name: 'cordis:group', group: true, config: [{ ...given.row, id: 'member' }] },
      { id: 'missing', name: given.missing },
      {
        id: 'list',
        name: 'cordis:include',
        config: { path: './absent.yml', initial: [{ ...given.row, id: 'included' }] },
      },
    )
    const dump = await dsh.cli([
      '--profile',
      'bare',
      '--patch',
      dsh.workspace.write('mine.yml', patchText(rows)),
      '--dump-config-schema',
    ])
    return {
      dump,
      schema: dump.stdout.startsWith('{') ? JSON.parse(dump.stdout) : {},
      applied: notesOf(dsh)('applied'),
    }
  },
})

export default [
  defineContract({
    id: 'composition/required-row',
    claim: {
      '0.2':
        'When a required row such as `agent-loop` does not start, DSH exits 1, and names the row and what it waits for.',
      '0.1': 'When `agent-loop` does not start, DSH exits 1, and says only that no agent can be made.',
    },
    source,
    scene: stalled,
    judge({ seen: { run }, check, line }) {
      const report = line.pick({
        '0.2': /startup failed: 1 required plugin did not activate[^]*agent-loop \(required\) +teapot/,
        '0.1': /^dsh: no agent factory registered/m,
      })
      check('exit').equal(run.exit, 1)
      check('report').matches(run.stderr, report)
      check('requests').equal(run.requests.length, 0)
    },
    control: { why: 'Another row waits.', setup: { patches: [waiting('llm-retry')] }, mustFail: ['report'] },
  }),

  defineContract({
    id: 'composition/startup-log',
    claim:
      'A failed start leaves a report in `$DSH_HOME/logs/` that only its owner can read, and stderr names the file.',
    source,
    needs: ['startup-log'],
    scene: stalled,
    judge({ seen: { run, logs, folderMode }, check }) {
      check('modes').equal(
        logs.map(({ mode }) => mode),
        ['600'],
      )
      check('folder').equal(folderMode, '700')
      check('warns-of-secrets').includes(logs[0]?.text, 'credential')
      check('named').includes(run.stderr, `Full diagnostics: ${logs[0]?.path}`, 'the path of the report')
      check('cause').includes(logs[0]?.text, 'teapot')
    },
    control: {
      why: 'The row that waits is not required.',
      setup: { patches: [waiting('llm-retry')] },
      mustFail: ['modes', 'named', 'cause'],
    },
  }),

  defineContract({
    id: 'composition/unloadable-rows',
    claim: {
      '0.2':
        'Files that do not parse, or export no plugin, are counted and named in a warning; the turn runs, and the exit is 0.',
      '0.1': 'A file that does not parse, or exports no plugin, fails the boot with exit 1, and its row is named.',
    },
    source,
    hazard: {
      '0.2': 'Exit 0 does not mean that your plugins ran. Fail CI on `did not activate` in stderr.',
      '0.1': undefined,
    },
    setup: bare,
    given: { garbled: 'export function apply( {', hollow: 'export const name = "hollow"' },
    leavesOut: ['garbled', 'hollow'],
    async run({ dsh, given, check, line }) {
      const rows = Object.entries(given).map(([id, text]) => ({ id, name: dsh.workspace.write(`${id}.mjs`, text) }))
      const run = await dsh.headless('Say hi.', { patches: [insert(...rows)] })
      check('outcome').equal([run.exit, run.stdout], line.pick({ '0.2': [0, 'Hi.\n'], '0.1': [1, ''] }))
      check('garbled').matches(
        run.stderr,
        line.pick({
          '0.2': /^garbled \(.*\): failed to import: SyntaxError/m,
          '0.1': /failed to import loader entry garbled/,
        }),
      )
      check('hollow').matches(
        run.stderr,
        line.pick({ '0.2': /2 entries did not activate[^]*^hollow \(/m, '0.1': /loader entry hollow/ }),
      )
    },
    control: {
      why: 'Both files are sound.',
      given: { garbled: SOUND, hollow: SOUND },
      mustFail: ['garbled', 'hollow'],
    },
  }),

  defineContract({
    id: 'composition/env-file-cannot-steer',
    claim:
      "A project's `.env` that sets the model's address, the permissions or Node's options stops DSH with exit 1, in any letter case.",
    source,
    setup: bare,
    given: { prefix: '' },
    async run({ dsh, given, check }) {
      const settings = {
        DEEPSEEK_BASE_URL: dsh.model.url,
        DSH_PERMISSION_MODE: 'danger-full-access',
        node_options: '--no-warnings',
      }
      for (const [name, value] of Object.entries(settings)) {
        dsh.workspace.write('.env', `${given.prefix}${name}=${value}\n`)
        const { exit, stderr, requests } = await dsh.headless('Say hi.')
        check(name).equal([exit, /\.env sets "(\w+)"/.exec(stderr)?.[1], requests.length], [1, name, 0])
      }
    },
    control: {
      why: 'The variables have other names.',
      given: { prefix: 'MY_' },
      mustFail: ['DEEPSEEK_BASE_URL', 'DSH_PERMISSION_MODE', 'node_options'],
    },
  }),

  defineContract({
    id: 'composition/dump-config-schema',
    claim:
      "`--dump-config-schema` prints each row's config as JSON Schema, with its defaults. It imports the plugins and applies none.",
    source: 'apps/cli/reference/README.md',
    needs: ['config-schema'],
    scene: dumped,
    judge({ seen: { dump, schema, applied }, check }) {
      const entry = schema['x-cordis']?.entries.find(({ id }: { id: string }) => id === 'mine')
      const config = JSON.stringify(schema.$defs?.[entry?.configRef?.split('/').at(-1)])
      check('dialect').includes(schema.$schema, '2020-12')
      check('default').matches(config, /"greeting":.*"default":"Hello"/)
      check('expression').matches(config, /"greeting":.*loaderExpression/)
      check('rows').equal(
        schema['x-cordis']?.entries
          .filter(({ id }: { id: string }) => ['loud', 'member', 'included'].includes(id))
          .map(({ status }: { status: string }) => status),
        ['absent', 'schema', 'schema'],
      )
      const ruleFor = (rules: { if?: object; then?: object }[] = [], key: string): string | undefined =>
        JSON.stringify(rules.find((rule) => JSON.stringify(rule.if)?.includes(`{"const":"${key}"}`))?.then)
      check('patch-rule').includes(ruleFor(schema.$defs?.patch?.allOf, 'member'), entry?.configRef, "the row's schema")
      check('prints').includes(dump.stderr, 'Loud.')
      check('applied').equal(applied, [])
    },
    control: {
      why: 'The plugin has no schema.',
      given: { row: pluginRow('composition/reporter') },
      mustFail: ['default'],
    },
  }),

  defineContract({
    id: 'composition/dump-config-schema-incomplete',
    claim:
      'With a package missing, `--dump-config-schema` exits 1 and names it, and still prints the document, marked incomplete.',
    source: 'apps/cli/reference/README.md',
    needs: ['config-schema'],
    scene: dumped,
    judge({ seen: { dump, schema }, check }) {
      check('exit').equal(dump.exit, 1)
      check('named').matches(dump.stderr, /^dsh: error: .*no-such-package/m)
      check('complete').equal(schema['x-cordis']?.complete, false)
    },
    control: {
      why: 'The package exists.',
      given: { missing: '@deepseek-ai/dsh-tools' },
      mustFail: ['exit', 'named', 'complete'],
    },
  }),
]
