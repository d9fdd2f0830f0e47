import { existsSync, linkSync, symlinkSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { inRepository } from '../../cli/github.ts'
import { checkReportOptions } from '../../cli/reporting.ts'
import { scratch } from '../support/cli.ts'

test('a target that cannot be written, or would replace another file, is refused', () => {
  using folder = scratch({ file: 'name: mine' })
  const check = (options, inputs) => () => checkReportOptions(options, inputs)
  expect(check({ json: folder.path })).toThrow('this is a folder')
  expect(check({ json: folder.at('file', 'r.json') })).toThrow(/cannot write in .*file \(ENOTDIR\)/)
  expect(check({ json: '--controls' })).toThrow('the file name is missing')
  expect(check({ json: '-', html: '-' })).toThrow('--html and --json both name "-"')
  expect(check({ json: folder.at('file'), baseline: folder.at('file') })).toThrow('--json and --baseline both name')
  expect(check({ json: folder.at('file') }, [folder.at('file')])).toThrow('--json and an input both name')
  expect(check({ baseline: folder.at('file'), updateBaseline: true })).toThrow('unknown key "name"')
  expect(check({ baseline: folder.at('file', 'b.yaml'), updateBaseline: true })).toThrow('cannot write in')
  check({ json: folder.at('new', 'r.json') })()
  expect(existsSync(folder.at('new'))).toBe(false)
})

test('no file that the run reads can be an output, by any of its names', () => {
  using folder = scratch({
    'one/tools.js': "import './lib/help'\nimport data from '../data/my words.json'\n// dsh-kit test --json out.json",
    'one/lib/help.js': '',
    'one/out.json': '{\n  "format": 1,\n  "results": []\n}',
    'one/unrelated.xml': 'old',
    'data/my words.json': '[]',
    'pkg/package.json': { main: 'lib/main.js', dsh: { bundle: { patch: './rows.yml' } } },
    'pkg/lib/main.js': "new URL('../prompt.md', import.meta.url)",
    'pkg/prompt.md': 'Be brief.',
    'pkg/rows.yml': '- insert: [{ name: ../other.js }]',
    'other.js': '',
    'workspace/deep/notes.txt': 'one two',
  })
  symlinkSync(folder.at('one/tools.js'), folder.at('soft.xml'))
  linkSync(folder.at('one/tools.js'), folder.at('hard.xml'))
  symlinkSync(folder.at('one'), folder.at('alias'))
  symlinkSync(folder.at('one/snapshot.txt'), folder.at('dangling.xml'))
  const inputs = ['one/tools.js', 'one/snapshot.txt', 'pkg', 'workspace'].map((name) => folder.at(name))
  const check = (name) => () => checkReportOptions({ junit: folder.at(name) }, inputs)

  for (const name of ['one/tools.js', 'soft.xml', 'hard.xml', 'alias/tools.js', 'alias/snapshot.txt', 'dangling.xml'])
    expect(check(name), name).toThrow('--junit and an input both name')
  const read = [
    'one/lib/help.js',
    'data/my words.json',
    'pkg/package.json',
    'pkg/prompt.md',
    'pkg/rows.yml',
    'other.js',
  ]
  for (const name of [...read, 'workspace/deep/notes.txt']) expect(check(name), name).toThrow('the run reads this file')
  for (const name of ['one/out.json', 'one/unrelated.xml', 'pkg/new.xml']) expect(check(name), name).not.toThrow()
  expect(() => checkReportOptions({ json: folder.at('one/r'), html: folder.at('alias/r') })).toThrow('both name')
})

test("an annotation's path starts at the repository, wherever that is checked out", () => {
  using folder = scratch({ '.git/HEAD': '', 'work/plugin/.git/HEAD': '', 'work/plugin/vendored/.git': 'gitdir: x' })
  vi.stubEnv('GITHUB_WORKSPACE', folder.at('work'))
  onTestFinished(() => vi.unstubAllEnvs())
  expect(inRepository(folder.at('work/plugin/tests/a.dsh.yaml'))).toBe('tests/a.dsh.yaml')
  expect(inRepository(folder.at('work/plugin/vendored/a.js'))).toBe('vendored/a.js')
  expect(inRepository(folder.at('work/downloaded/a.js'))).toBe('downloaded/a.js')
  expect(inRepository('/elsewhere/a.js')).toBeUndefined()
})
