import { proveExercise, proveLesson } from '../../support/lessons.ts'

const CONTAINS = 'ctx.fs.contains(folder, target)'
const insideIf = (condition) => ({
  'gate.ts': [
    ['export const name', "import { resolve } from 'node:path'\nexport const name"],
    [CONTAINS, condition],
  ],
})

proveExercise('04-policy', { failsAt: ['confine/outside', 'ask/asks', 'preset/pinned'] })

proveLesson('04-policy', {
  wrong: [
    { name: 'denies everything', edits: insideIf('false'), failsAt: 'confine/lands', says: 'lands' },
    {
      name: 'starts paths at process.cwd()',
      edits: { 'gate.ts': ['exec.agent?.session.header.cwd', 'process.cwd()'] },
      failsAt: 'confine/lands',
      says: "session's folder",
    },
    {
      name: 'compares the start of the path',
      edits: insideIf('resolve(cwd, path).startsWith(resolve(cwd, config.writable))'),
      failsAt: 'confine/dots',
      says: 'letters, not folders',
    },
    {
      name: 'follows no link',
      edits: insideIf("resolve(cwd, path).startsWith(resolve(cwd, config.writable) + '/')"),
      failsAt: 'confine/links',
      says: 'follows no link',
    },
    {
      name: 'trusts the arguments',
      edits: { 'gate.ts': ["typeof path !== 'string'", 'false'] },
      failsAt: 'confine/ill-typed',
      says: 'before DSH checks',
    },
    {
      name: 'allows in place of passing on',
      edits: { 'gate.ts': ['await next()', "{ kind: 'allow' }"] },
      failsAt: 'confine/passes-on',
      says: 'Return next()',
    },
    {
      name: 'asks whatever the later gates say',
      edits: { 'gate.ts': ["decision.kind === 'allow' && ", ''] },
      failsAt: 'ask/deny-wins',
      says: 'a yes overrules',
    },
    {
      name: 'a preset that still asks',
      edits: { 'review.patch.yml': ['read-only, approval: never', 'read-only, approval: ask'] },
      failsAt: 'preset/never-asks',
      says: 'widens the sandbox',
    },
    {
      name: 'misnames the arguments',
      edits: { 'gate.ts': [/const path = .*/, 'const path = exec.args.file_path'] },
      failsAt: 'confine/lands',
      says: /^\S*gate\.ts:\d+: /,
    },
    {
      name: 'leaves out inject',
      edits: { 'gate.ts': ["export const inject = ['fs']", ''] },
      failsAt: 'confine/lands',
      says: /^\S*gate\.ts:\d+: .*without inject/,
    },
    {
      name: 'has a syntax error, so that there is no gate',
      edits: { 'gate.ts': ['const cwd =', 'const ='] },
      failsAt: 'confine/lands',
      says: /left the row "gate" out[^]*gate\.ts:\d+/,
    },
  ],
})
