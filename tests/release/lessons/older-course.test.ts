// The 0.1 edition: tests/kit/learn/editions.unit.test.ts shows that these are the released kit's own files.
import { expect, test } from 'vitest'
import { lessonIds } from '../../../kit/learn/catalogue.ts'
import { lessonIn } from '../../../kit/learn/edition.ts'
import { stopsOf } from '../../support/lessons.ts'

const lessons = lessonIds().filter((id) => lessonIn('0.1', id).edition === '0.1')

test.for(lessons)('%s: the answers of a course that was started on 0.1.0-rc.8 still pass there', async (id) => {
  expect(await stopsOf(id, { edition: '0.1', edits: {} })).toEqual([])
})
