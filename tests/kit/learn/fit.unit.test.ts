import { expect, test } from 'vitest'
import { fit } from '../../../kit/learn/views/fit.ts'

test('breaks between words at the width, keeps the indent, and does not count colour', () => {
  expect(fit('  one two three\n\nfour', 10)).toBe('  one two\n  three\n\nfour')
  expect(fit('\u001b[33m  one two three\u001b[39m', 9)).toBe('\u001b[33m  one two\n  three\u001b[39m')
  expect(fit('one two three', undefined)).toBe('one two three')
})
