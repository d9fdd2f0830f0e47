import { expect, test } from 'vitest'
import { changed } from '../../mutate/changes.ts'
import { readPlanted } from '../../mutate/planted.ts'
import { scratch } from '../support/cli.ts'

const CODE = 'const mode = 384;\nif (size > most) refuse(size);\n'
const file = 'guard/index.js'

function read(list) {
  using folder = scratch({
    'node_modules/guard/package.json': '{"name":"guard"}',
    [`node_modules/${file}`]: CODE,
    'outside.js': CODE,
    'list.yaml': list,
  })
  return readPlanted(folder.at('list.yaml'), { root: folder.at('node_modules') }, [])
}

test('each entry replaces its text, which stays text', () => {
  const planted = read(`- {file: ${file}, from: 384, to: 420}\n- {file: ./${file}, from: "size > most", to: "$& $1"}`)
  expect(changed(CODE, planted)).toBe('const mode = 420;\nif ($& $1) refuse(size);\n')
  expect(planted.map((mutant) => [mutant.package, mutant.file, mutant.line])).toEqual([
    ['guard', file, 1],
    ['guard', file, 2],
  ])
})

test('a list that was saved with a byte order mark and CRLF reads the same', () => {
  const list = `- file: ${file}\n  from: |-\n    384;\n    if\n  to: 0; if\n`
  expect(read(`\uFEFF${list.replaceAll('\n', '\r\n')}`)).toEqual(read(list))
})

test.for([
  [`{file: guard/gone.js, from: a, to: b}`, /list\.yaml:2: this DSH has no text file guard\/gone\.js\. Give its path/],
  [`{file: ../outside.js, from: mode, to: b}`, /list\.yaml:2: this DSH has no text file/],
  [`{file: ${file}, from: least, to: b}`, /list\.yaml:2: .* does not hold this text/],
  [`{file: ${file}, from: size, to: b}`, /list\.yaml:2: .* holds this text twice\. Quote more/],
  [`{file: ${file}, from: mode = 3, to: b}`, /list\.yaml:2: an earlier entry changes some of the same text/],
  [`{file: ${file}, from: most, to: most}`, /list\.yaml:2: this changes nothing/],
  [`{file: ${file}, form: most, to: b}`, /list\.yaml:2: .*unknown key "form"/],
])('%s is refused', ([entry, message]) => {
  expect(() => read(`- {file: ${file}, from: 384, to: 420}\n- ${entry}`)).toThrow(message)
})
