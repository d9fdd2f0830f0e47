import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { js, patchText } from '../../kit/harness/home/patch.ts'
import { LIMITS } from '../../files/limits.ts'
import { validateFile } from '../../files/validate.ts'
import { parseYaml, readYaml } from '../../files/yaml-file.ts'
import { scratch } from '../support/cli.ts'

const step = z.union([z.string(), z.strictObject({ text: z.string(), count: z.number().optional() })])
const schema = z.strictObject({ name: z.string(), steps: z.array(step).optional() })
const read = (text) => validateFile(schema, parseYaml(text, 'file.yaml'))

test('a number where text is expected stays as it was typed, also through an alias or a merge', () => {
  const text = 'name: 1.10\nsteps:\n  - &first { text: &n 007, count: *n }\n  - <<: *first\n  - true'
  expect(read(text)).toEqual({ name: '1.10', steps: [{ text: '007', count: 7 }, { text: '007', count: 7 }, 'true'] })
})

test('a BOM and CRLF change nothing', () => {
  using folder = scratch({ 'a #中.yml': '\uFEFF# note\r\nname: |\r\n  one\r\n  two\r\n' })
  expect(readYaml(folder.at('a #中.yml')).data).toEqual({ name: 'one\ntwo\n' })
})

describe('a problem is named with its line and its cure', () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`).join('\n')
  test.for([
    ['name: x\nsteps:\n  - txet: 1', 'file.yaml:3: steps[0]: unknown key "txet". Did you mean "text"?'],
    ['name: x\nsteps:\n  - [1]', 'file.yaml:3: steps[0]: expected text or a mapping, found a list'],
    ['steps: []', 'file.yaml:1: name: this is required; give text'],
    ['name: a: b', /file.yaml:1: not valid YAML: .* in quotes/],
    ['name: a\n---\nname: b', /file.yaml:2: .*second "---"/],
    ['name: a\nname: b', /file.yaml:2: .*Remove one/],
    ['```yaml\nname: a\n```', 'Remove the Markdown fence'],
    ['name:\u00A0a\nsteps: []', 'Line 1 has a non-breaking'],
    ['- id: a\n\tdisabled: true', 'Line 2 starts with a tab'],
    ['name: &x [*x]', 'file.yaml:1: the alias *x stands inside its own anchor'],
    [`name: ${'['.repeat(20_000)}`, 'nested more than 100 deep'],
    [`k0: &k0 [x]\n${laughs}`, 'aliases expand more than 10000 times'],
  ])('%# ', ([text, message]) => expect(() => read(text)).toThrow(message))

  test('a file that is missing, too large, or not UTF-8', () => {
    using folder = scratch({ big: Buffer.alloc(LIMITS.fileBytes + 1), wide: Buffer.from('\uFEFFa: 1', 'utf16le') })
    expect(() => readYaml(folder.at('none'))).toThrow('none: no such file')
    expect(() => readYaml(folder.at('big'))).toThrow('over the limit of 8 MiB')
    expect(() => readYaml(folder.at('wide'))).toThrow('Save it as UTF-8')
  })
})

test('any config and any !!js source survive being written as a patch', async () => {
  const property = fc.property(
    fc.jsonValue({ stringUnit: 'grapheme' }),
    fc.string({ unit: 'grapheme' }),
    (value, source) => {
      const patch = [{ id: 'row', config: { value: JSON.parse(JSON.stringify(value)), code: js(source) } }]
      expect(parseYaml(patchText(patch), 'patch.yml').data).toEqual(patch)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
