import { callTool, defineContract, type Dsh, type Line, type WebDriver } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { type Site, webTrial as trial } from '../../support/trials/web.ts'

const source = 'packages/settings/settings/README.md'
const fileOf = (dsh: Dsh, line: Line): string =>
  dsh.home.at(line.pick({ '0.2': 'profiles/web/cordis.patch.yml', '0.1': 'settings.yaml' }))

/** The name of the shell's group of settings, as this DSH has it. */
async function shellOf(web: WebDriver): Promise<string> {
  return 'bash-sandbox' in (await web.settings()) ? 'bash-sandbox' : 'shell'
}

async function shellSettings({ web }: Pick<Site, 'web'>): Promise<Record<string, unknown>> {
  return (await web.settings())[await shellOf(web)]?.value ?? {}
}

async function change(site: Site, op: object, more: object = {}): Promise<{ revision: number }> {
  return site.call('settings/mutate', { ns: await shellOf(site.web), ops: [{ path: ['graceMs'], ...op }], ...more })
}

export default [
  trial({
    id: 'settings/defaults',
    claim:
      'A command gets 60 s and may ask for 600 s, with 3 s to end, 64,000 bytes shown and 64 MiB stored. Unsetting a value brings its default back.',
    source: 'packages/shell/bash-local/README.md',
    given: { last: { op: 'unset' } as object },
    async act(site, { last }) {
      await change(site, { op: 'set', value: 1 })
      await change(site, last)
      const { timeoutMs, maxTimeoutMs, graceMs, maxOutputBytes, maxSpillBytes } = await shellSettings(site)
      return { values: [timeoutMs, maxTimeoutMs, graceMs, maxOutputBytes, maxSpillBytes] }
    },
    expected: { values: [60_000, 600_000, 3000, 64_000, 67_108_864] },
    control: { why: 'The value stays set.', given: { last: { op: 'set', value: 2 } }, mustFail: ['values'] },
  }),

  trial({
    id: 'settings/refused-saves',
    claim: 'A value of the wrong type, or one from a form that is out of date, is refused, and the saved value stays.',
    source,
    given: { wrong: 'soon' as unknown, isStale: true },
    async act(site, { wrong, isStale }) {
      const first = await change(site, { op: 'set', value: 3001 })
      await change(site, { op: 'set', value: 3002 }, { expectedRevision: first.revision })
      const stale = (
        await rejectionOf(change(site, { op: 'set', value: 3003 }, isStale ? { expectedRevision: first.revision } : {}))
      )?.message
      const mistyped = (await rejectionOf(change(site, { op: 'set', value: wrong })))?.message
      return {
        stale: /conflict/i.test(stale ?? ''),
        mistyped: /expected number/.test(mistyped ?? ''),
        value: (await shellSettings(site)).graceMs,
      }
    },
    expected: { stale: true, mistyped: true, value: 3002 },
    control: {
      why: 'Both saves are sound.',
      given: { wrong: 3004, isStale: false },
      mustFail: ['stale', 'mistyped', 'value'],
    },
  }),

  trial({
    id: 'settings/secrets-are-write-only',
    claim: 'A saved credential or secret setting is stored, and no answer about settings or credentials has its value.',
    source,
    given: { field: 'apiKey' },
    async act(site, { field }) {
      const { dsh, line } = site
      const answers = [
        await site.call('credentials/set', { ref: 'HARBOUR_PASS', value: 'hush-credential' }),
        await site.call('settings/update', { ns: 'web-search-deepseek', patch: { [field]: 'hush-setting' } }),
        await site.call('credentials/describe', { refs: ['HARBOUR_PASS'] }),
        await site.call('settings/describe'),
      ]
      return {
        stored: `${dsh.home.read('.credentials.yaml')} ${dsh.home.read(fileOf(dsh, line))}`.match(/hush-\w+/g),
        given: JSON.stringify(answers).match(/hush-\w+/g) ?? [],
      }
    },
    expected: { stored: ['hush-credential', 'hush-setting'], given: [] },
    control: { why: 'The value goes into a field that is no secret.', given: { field: 'model' }, mustFail: ['given'] },
  }),

  defineContract({
    id: 'settings/saved',
    claim:
      "A saved setting governs the next command, and goes into a private file. The user's own setting and comment in that file stay.",
    source,
    needs: ['web'],
    setup: { permission: 'danger-full-access' },
    given: { saved: { maxOutputBytes: 4 } as Record<string, unknown> },
    async run({ dsh, line, given, check }) {
      const file = fileOf(dsh, line)
      const own = line.pick({
        '0.2': '- id: bash-sandbox\n  config:\n    graceMs: 1234\n',
        '0.1': 'shell:\n  graceMs: 1234\n',
      })
      dsh.home.write(file, `# Mine.\n${own}`)
      dsh.model.script([callTool('bash', { command: 'printf 123456', description: 'Print' }), 'Done.'])
      const web = await dsh.web()
      await web.setSettings(await shellOf(web), given.saved)
      check('in-force').equal((await web.run('Print.')).calls[0]?.result?.split('\n')[0], '3456')
      check('own-in-force').equal((await shellSettings({ web })).graceMs, 1234)
      check('file').equal(
        dsh.home
          .read(file)
          ?.match(/# Mine\.|graceMs: \d+|maxOutputBytes: \d+/g)
          ?.toSorted(),
        ['# Mine.', 'graceMs: 1234', 'maxOutputBytes: 4'],
      )
      check('mode').equal(modeOf(file), '600')
    },
    control: {
      why: 'Another setting is saved.',
      given: { saved: { graceMs: 5 } },
      mustFail: ['in-force', 'own-in-force', 'file'],
    },
  }),
]
