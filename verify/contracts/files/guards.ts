import { rmSync, utimesSync } from 'node:fs'
import { edit, fileTrial as trial, read, UNGUARDED, write } from './boot.ts'

const source = 'packages/fs/fs-observation-policy/README.md'

export default [
  trial({
    id: 'files/read-before-change',
    claim: '`write` and `edit` leave a file alone until the session has read it. A read that failed does not count.',
    source,
    async act(desk) {
      desk.write({ a: 'mine' })
      const blind = await desk.outcomes(
        edit('a', 'mine', 'x'),
        write('a', 'x'),
        read('a', { offset: 9 }),
        write('a', 'x'),
      )
      const kept = desk.read('a')
      await desk.turn(read('a'), write('./a', 'one'), edit('a', 'one', 'two'), edit('a', 'two', 'three'))
      return { blind, kept, afterReading: desk.read('a') }
    },
    expected: {
      blind: ['FS_NOT_OBSERVED', 'FS_NOT_OBSERVED', 'FS_NOT_FOUND', 'FS_NOT_OBSERVED'],
      kept: 'mine',
      afterReading: 'three',
    },
    control: { ...UNGUARDED, mustFail: ['blind', 'kept'] },
  }),

  trial({
    id: 'files/stale-read',
    claim:
      'A file that changed since it was read is not overwritten until it is read again, even with the same size and date.',
    source,
    async act(desk) {
      const save = (a: string): void => {
        desk.write({ a })
        utimesSync(desk.at('a'), 1000, 1000)
      }
      save('draft 1')
      await desk.turn(read('a'))
      save('draft 2')
      const stale = await desk.outcomes(edit('a', 'draft', 'x'), write('a', 'x'))
      const kept = desk.read('a')
      await desk.turn(read('a'), edit('a', 'draft', 'final'))
      return { stale, kept, afterReading: desk.read('a') }
    },
    expected: { stale: ['FS_STALE_VERSION', 'FS_STALE_VERSION'], kept: 'draft 2', afterReading: 'final 2' },
    control: { ...UNGUARDED, mustFail: ['stale', 'kept'] },
  }),

  trial({
    id: 'files/came-or-went',
    claim:
      'A file that was deleted since it was read is not brought back, and one that has appeared is not overwritten.',
    source,
    async act(desk) {
      desk.write({ went: 'old' })
      await desk.turn(read('went'), read('came'))
      rmSync(desk.at('went'))
      desk.write({ came: 'mine' })
      const outcomes = await desk.outcomes(write('went', 'x'), edit('went', 'old', 'x'), write('came', 'x'))
      const files = [desk.read('went') ?? 'absent', desk.read('came')]
      return { outcomes, files, afterLooking: await desk.outcomes(read('went'), write('went', 'new')) }
    },
    expected: {
      outcomes: ['FS_STALE_VERSION', 'FS_STALE_VERSION', 'FS_NOT_OBSERVED'],
      files: ['absent', 'mine'],
      afterLooking: ['FS_NOT_FOUND', 'ok'],
    },
    control: { ...UNGUARDED, mustFail: ['outcomes', 'files'] },
  }),

  trial({
    id: 'files/read-is-per-session',
    claim: "One session's read does not let another overwrite the file.",
    source,
    async act(desk) {
      desk.write({ a: 'mine' })
      await desk.turn(read('a'))
      return { outcome: await desk.neighbour().outcomes(write('a', 'x')), kept: desk.read('a') }
    },
    expected: { outcome: ['FS_NOT_OBSERVED'], kept: 'mine' },
    control: { ...UNGUARDED, mustFail: ['outcome', 'kept'] },
  }),
]
