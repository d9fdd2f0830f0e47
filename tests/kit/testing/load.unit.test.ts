import { z } from 'zod'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { textHolds } from '../../../kit/testing/expect/text.ts'
import { loadScenarios } from '../../../kit/testing/scenario/load.ts'
import { scenarioFileSchema } from '../../../kit/testing/scenario/schema.ts'
import { snapshotPath } from '../../../kit/testing/scenario/snapshot.ts'
import { scratch } from '../../support/cli.ts'

const BESIDE = {
  'a.js': '',
  'broken.yml': '- id: a\n\tconfig: 1',
  'mapping.yml': 'id: a',
  'empty/.keep': '',
  'unbuilt/package.json': { name: 'unbuilt', dsh: { bundle: { patch: 'gone.yml' } } },
  'bad-json/package.json': '{ "name": ',
  'two/package.json': { name: 'two', dsh: { bundle: { patch: 'patch.yml' } } },
  'two/patch.yml': '- insert: [{ id: a, name: two/a }, { id: b, name: two/b }]',
}

function load(text) {
  using folder = scratch(BESIDE)
  return loadScenarios(folder.write('a.dsh.yaml', text))
}

test.for([
  ['task: a\nexpects: {}', /a\.dsh\.yaml:2: unknown key "expects". Did you mean "expect"\?/],
  ['task: a\nexpect:\n  final: { contain: x }', /:3: .*Did you mean "contains"\?/],
  ['task: a\nexpect:\n  calls:\n    - tool: a\n      reslt: b', /:5: .*Did you mean "result"\?/],
  ['task: a\nmodel:\n  - tol: a', /:3: .*Did you mean "tool"\?/],
  ['task: a\nexpect: { final: {} }', /:2: .*expects nothing/],
  ['task: a\nexpect: { final: { regex: "(" } }', /:2: .*Invalid regular expression/],
  ['task: a\nexpect: { exit: zero }', /:2: expect.exit: expected a (whole )?number/],
  ['task: a\npermission: readonly', /:2: .*Did you mean "read-only"\?/],
  ['task: a\nfiles:\n  ../x: y', /:3: "..\/x" is outside the workspace/],
  ['task: a\nfiles: { /etc/x: y }', /:2: .*outside the workspace/],
  ['task: a\nfiles: { a/../../x: { from: a.js } }', /:2: .*outside the workspace/],
  ['turns:\n  - task: a\n    expect: { files: { ../x: true } }', /:3: .*outside the workspace/],
  ['task: a\nfiles: { a: x, a/b: y }', /:2: "a" is a folder/],
  ['task: a\nfiles: { a/: x }', /:2: "a" is a folder/],
  ['task: a\nplugins:\n  - a.js\n  - b.js', /:4: there is no plugin file or folder "b.js"/],
  ['task: a\nplugins: [empty]', /:2: .*needs a package.json/],
  ['task: a\nplugins: [bad-json]', /:2: .*package.json: not valid JSON/],
  ['task: a\nplugins: [unbuilt]', /:2: .*"gone.yml", which is missing/],
  ['task: a\nplugins: [{ use: two, config: {} }]', /:2: .*with "id". Its rows are: a, b/],
  ['task: a\npatches: [broken.yml]', /broken\.yml:2: not valid YAML/],
  ['task: a\npatches: [mapping.yml]', /mapping\.yml:1: a patch is a list/],
  ['task: a\nenv:\n  DSH_HOME: x', /:3: env: DSH_HOME is set by the kit/],
  ['task: a\nhttp: [{ url: api.test }]', /:2: .*start the URL with/],
  ['task: a\nhttp: [{ url: "*", error: true, body: x }]', /:2: .*Keep one/],
  ['task: a\nhttp: [{ url: "*", status: 204, body: x }]', /:2: .*has no body/],
  ['task: a\nturns: [{ task: b }]', /:2: give "task" or "turns"/],
  ['turns: [{ task: a, restart: true }]', /:1: .*Put it on a later one/],
  ['turns: [{ task: a }, { restart: true }]', /:1: the turn has no "task"/],
  ['scenarios:\n  - task: a\n  - name: b', /:3: the scenario has no "task"/],
  ['task: a\nscenarios:\n  - name: b\n  - name: b', /:4: another scenario is named "b"/],
  ['task: a\nexpect: { snapshot: true }\nscenarios: [{ name: a b }, { name: a-b }]', /share the snapshot/],
  ['# nothing', /the file is empty/],
])('%j is refused', ([text, message]) => {
  expect(() => load(text)).toThrow(
    expect.objectContaining({ name: 'InputError', message: expect.stringMatching(message) }),
  )
})

test('a file as people save it reads as the clean one', () => {
  const essence = (text) =>
    load(text).map(({ name, files, turns, expect }) => [name, files, turns[0].model.script, expect])
  const saved =
    '\uFEFF# mine\r\n\r\ntask: 42\r\nfiles: { a: &v 1.10 }\r\nmodel: [007]\r\nexpect: { final: *v, files: { b: 0x1 } }\r\n'
  expect(essence(saved)).toEqual([['42', { a: '1.10' }, { replies: ['007'] }, { final: '1.10', files: { b: '0x1' } }]])
})

test('shared keys merge, add or give way, and keep their own lines', () => {
  const [first, second] = load(
    'task: a\nfiles: { x: "1" }\nplugins: [a.js]\nexpect:\n  final: f\nscenarios:\n  - files: { y: "2" }\n    expect:\n      exit: 1\n  - plugins: []',
  )
  expect(first).toMatchObject({ files: { x: '1', y: '2' }, expect: { final: 'f', exit: 1 }, launch: { plugins: [{}] } })
  expect([first.place('expect', 'final'), first.place('expect', 'exit')].map((place) => place.split(':')[1])).toEqual([
    '5',
    '9',
  ])
  expect(second).toMatchObject({ name: 'a (2)', launch: { plugins: [] } })
})

test('the schema has a JSON form', () => {
  expect(z.toJSONSchema(scenarioFileSchema, { io: 'input' }).properties).toHaveProperty('replay')
})

test('plain text is never taken for a pattern, and no name leads a snapshot out of its folder', async () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 300 })
  const property = fc.property(text, text, (a, b) => {
    expect(textHolds(a, b)).toBe(a === b)
    expect(textHolds({ contains: a }, b + a + b)).toBe(true)
    expect(snapshotPath('/x/a.dsh.yaml', `../${a}`)).toMatch(/^\/x\/__snapshots__\/a\/[^/.]+\.txt$/)
  })
  await fc.assert(property, { seed: 4 })
})
