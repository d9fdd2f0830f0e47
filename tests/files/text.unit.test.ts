import { expect, test } from 'vitest'
import { clip, oneLine, printable } from '../../files/text.ts'

test('unprintable characters are spelt out, and all others kept', () => {
  expect(printable('a\u001b[2J\r\n\t\u009b\ud800\uffff\u202e中😀')).toBe(
    'a\\u001b[2J\\r\n\t\\u009b\\ud800\\uffff\\u202e中😀',
  )
  expect(oneLine('a\n\tb')).toBe('a\\n\\tb')
})

test('a long text keeps both ends, and no half of a character', () => {
  expect(clip('abcdefghij', 4)).toBe('ab [… 6 characters …] ij')
  expect(clip('abcd', 4)).toBe('abcd')
  expect(clip('😀'.repeat(9), 6).isWellFormed()).toBe(true)
})
