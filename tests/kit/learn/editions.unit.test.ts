import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { lessonIds } from '../../../kit/learn/catalogue.ts'
import { filesOf, LESSONS, lessonIn, shelved, SOLUTIONS } from '../../../kit/learn/edition.ts'
import released from './fixtures/released-files.json' with { type: 'json' }

const SHELVES = Object.entries({ lessons: LESSONS, solutions: SOLUTIONS })
const older = lessonIds()
  .map((id) => lessonIn('0.1', id))
  .filter(({ edition }) => edition === '0.1')
const hashOf = (path) => createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 16)

test('but for its pages, the 0.1 edition is what the released kit handed out, byte for byte', () => {
  const files = SHELVES.flatMap(([label, shelf]) =>
    older.flatMap((lesson) =>
      [...shelved(shelf, lesson)]
        .filter(([name]) => name !== 'README.md')
        .map(([name, path]) => [`${label}/${lesson.id}/${name}`, hashOf(path)]),
    ),
  )
  expect(Object.fromEntries(files)).toEqual(released)
})

test.for(SHELVES)('%s/0.1 holds no copy of a file that is the same in the newest edition', ([, shelf]) => {
  const copies = older.flatMap(({ id }) => {
    const newest = shelved(shelf, lessonIn('0.2', id))
    return [...filesOf(`${shelf}/0.1/${id}`)].filter(
      ([name, path]) => newest.has(name) && hashOf(newest.get(name)) === hashOf(path),
    )
  })
  expect(copies).toEqual([])
})

test('the pages of the newest edition have no asides about 0.1, but for the lesson on porting', () => {
  const pages = lessonIds()
    .filter((id) => !/^1[78]-/.test(id))
    .flatMap((id) => [...shelved(LESSONS, lessonIn('0.2', id)).values()])
  expect(pages.filter((path) => /(?:DSH|[Oo]n) 0\.[12]\b/.test(readFileSync(path, 'utf8')))).toEqual([])
})
