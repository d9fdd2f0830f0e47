import { defineContract, defineScene, type Dsh, type Run } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'

const source = 'docs/user/develop/basic/index.md'
const setup = { profile: 'bare', aids: false, model: ['Hi.'] }

const TYPED = `${IMPORT_NOTE}
import type { Context } from '@deepseek-ai/cordis'
interface Config { word?: string }
export function apply(_ctx: Context, { word = 'typed' }: Config = {}): void { note('typescript', word) }`

const IMPORTING = `${IMPORT_NOTE}
import { defineTool } from '@deepseek-ai/dsh-tools'
export const apply = () => note('imported', typeof defineTool)`

/** Boots with these plugin files. Their paths start at the folder that holds `home` and `workspace`. */
function bootWith(dsh: Dsh, files: Record<string, string>): Promise<Run> {
  const rows = Object.entries(files).map(([path, text], index) => ({
    id: `mine-${index}`,
    name: dsh.userHome.write(path, text),
  }))
  return dsh.headless('Say hi.', { patches: [insert(...rows)] })
}

const loaded = defineScene({
  setup,
  given: { typed: TYPED, importing: IMPORTING },
  async play({ dsh, given }) {
    await bootWith(dsh, { 'workspace/typed.ts': given.typed, 'home/profiles/bare/importing.mjs': given.importing })
    return notesOf(dsh)
  },
})

const EMPTY = 'export function apply() {}'

export default [
  defineContract({
    id: 'plugins/typescript',
    claim: 'A `.ts` plugin loads with no build step, and its type imports need not resolve.',
    source,
    scene: loaded,
    judge({ seen: notes, check }) {
      check('applied').equal(notes('typescript'), ['typed'])
    },
    control: {
      why: 'The file has an `enum`, which is more than a type.',
      given: { typed: `${TYPED}\nenum Mood { Calm }` },
      mustFail: ['applied'],
    },
  }),

  defineContract({
    id: 'plugins/imports-in-profile',
    claim: "A plugin file in a profile's folder can import DSH's own packages with nothing installed.",
    source: 'apps/cli/reference/README.md',
    scene: loaded,
    judge({ seen: notes, check }) {
      check('imported').equal(notes('imported'), ['function'])
    },
    control: {
      why: 'The package is not one of them.',
      given: { importing: IMPORTING.replace('dsh-tools', 'dsh-teapot') },
      mustFail: ['imported'],
    },
  }),

  defineContract({
    id: 'plugins/imports-elsewhere-fail',
    claim: "A loose plugin file outside the profiles cannot import DSH's packages, and does not load.",
    source: 'apps/cli/reference/README.md',
    hazard: 'Keep the file below `$DSH_HOME/profiles/`, or make it a package and use `dsh plugin add`.',
    setup,
    leavesOut: ['mine-0'],
    given: { path: 'workspace/importing.mjs' },
    async run({ dsh, given, line, check }) {
      const run = await bootWith(dsh, { [given.path]: IMPORTING })
      check('exit').equal(run.exit, line.core.pendingRowFailsBoot ? 1 : 0)
      check('says-why').equal(/Cannot find package '(.*?)'/.exec(run.stderr)?.[1], '@deepseek-ai/dsh-tools')
    },
    control: {
      why: 'The file stands in the profile.',
      given: { path: 'home/profiles/bare/importing.mjs' },
      mustFail: ['says-why'],
    },
  }),

  defineContract({
    id: 'plugins/typescript-in-node-modules',
    claim: 'A `.ts` plugin below `node_modules` does not load, though the same file does elsewhere.',
    source: 'docs/user/develop/basic/publish.md',
    hazard: 'A plugin that works when linked fails when installed. Publish compiled JavaScript.',
    setup,
    leavesOut: ['mine-0'],
    given: { path: 'home/profiles/bare/node_modules/typed/index.ts' },
    async run({ dsh, given, check }) {
      const run = await bootWith(dsh, { [given.path]: TYPED })
      check('says-why').equal(
        /Stripping types is currently unsupported for files under node_modules/.test(run.stderr),
        true,
      )
      check('applied').equal(notesOf(dsh)('typescript'), [])
    },
    control: {
      why: 'The file stands elsewhere.',
      given: { path: 'workspace/typed.ts' },
      mustFail: ['says-why', 'applied'],
    },
  }),

  defineContract({
    id: 'plugins/apply-throws',
    claim: {
      '0.2': "When `apply` throws, the boot reports the plugin's own error, and the run goes on without it, to exit 0.",
      '0.1': "When `apply` throws, the boot reports the plugin's own error, and exits 1.",
    },
    source: 'packages/boot/app-boot/README.md',
    setup,
    leavesOut: ['mine-0'],
    given: { plugin: "export function apply() { throw new Error(['no', 'tea', 'left'].join(' ')) }" },
    async run({ dsh, given, line, check }) {
      const run = await bootWith(dsh, { 'workspace/thrower.mjs': given.plugin })
      check('exit').equal(run.exit, line.core.pendingRowFailsBoot ? 1 : 0)
      check('reported').equal(/no tea left/.exec(run.stderr)?.[0], 'no tea left')
    },
    control: { why: '`apply` returns.', given: { plugin: EMPTY }, mustFail: ['reported'] },
  }),
]
