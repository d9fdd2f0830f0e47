import { expect, test } from 'vitest'
import { chooseDsh } from '../../../kit/runtimes/choose.ts'
import { scratch } from '../../support/cli.ts'

const [NEW, OLD] = ['0.2.1-rc.2', '0.1.0-rc.8']

test.for([
  ['newest', undefined, NEW, undefined],
  ['newest', '^0.1.0-rc.8', OLD, /range excludes DSH 0.2.1-rc.2/],
  ['newest', '^7', NEW, undefined],
  ['stored', undefined, OLD, /No DSH is named.*--dsh/],
  ['stored', '>=0.1.0-rc.8', OLD, /No DSH is named/],
  ['stored', '^0.2.0', NEW, /range excludes DSH 0.1.0-rc.8/],
  ['stored', '^7', OLD, /No DSH is named/],
])('with nothing named, %s and the range %s give %s', ([stance, range, dsh, hint]) => {
  using folder = scratch({ 'package.json': { engines: { dsh: range } }, 'lib/plugin.js': '' })
  const choice = chooseDsh({ stance, plugins: [folder.at('lib/plugin.js')], from: folder.path })
  expect(choice).toEqual({ dsh, all: [dsh], hint: hint && expect.stringMatching(hint) })
})

test("a file's own word comes first, then package.json's, then the project's DSH", () => {
  using folder = scratch({
    'node_modules/@deepseek-ai/dsh/package.json': {},
    'packages/a/package.json': {},
    'packages/a/a.dsh.yaml': '',
  })
  const ask = (named) => chooseDsh({ named, stance: 'stored', from: folder.at('packages/a/a.dsh.yaml') })
  expect(ask()).toEqual({ dsh: folder.at('node_modules/@deepseek-ai/dsh'), all: [expect.any(String)] })
  folder.write('package.json', { dshKit: { dsh: ['pypi:latest', './built', 'dsh.whl'] } })
  expect(ask()).toEqual({ dsh: 'pypi:latest', all: ['pypi:latest', folder.at('built'), folder.at('dsh.whl')] })
  expect(ask([NEW, '../other', NEW]).all).toEqual([NEW, folder.at('packages/other')])
})

test.for([{ dsh: 0.2 }, { dsh: [] }, { dsh: '' }, { version: NEW }, NEW, null])('"dshKit": %j is refused', (dshKit) => {
  using folder = scratch({ 'package.json': { dshKit } })
  expect(() => chooseDsh({ stance: 'newest', from: folder.path })).toThrow(
    /package\.json: "dshKit" is .* Write "dshKit"/,
  )
})
