import { expect, test } from 'vitest'
import { redact, redactDeep, rememberSecrets } from '../../../kit/secrets/redact.ts'

const body = 'a1B2'.repeat(9)

test.for([
  [`key sk-${body}.`, 'key <redacted:key/sk>.'],
  [`"line\\nsk-${body}"`, '"line\\n<redacted:key/sk>"'],
  ['PORT=12345678\nDB_PASSWORD="hunter2222"', 'PORT=12345678\nDB_PASSWORD="<redacted:env/DB_PASSWORD>"'],
  [`ghp_${body}`, '<redacted:token/github>'],
  [`Authorization: Bearer ${body}`, 'Authorization: Bearer <redacted:token/bearer>'],
  ['postgres://ada:hunter2@db.test/x', 'postgres://ada:<redacted:password/url>@db.test/x'],
])('%s is recognised by its shape', ([text, redacted]) => {
  expect(redact(text)).toBe(redacted)
  expect(redact(redacted)).toBe(redacted)
})

test('ordinary text is left alone', () => {
  const text = 'task-force-for-the-whole-of-the-year at http://127.0.0.1:8080/a@b'
  expect(redact(text)).toBe(text)
})

test("a secret variable's value is hidden wherever it stands, also inside JSON text", () => {
  rememberSecrets({ CHAT_TOKEN: 'pa"ss$&word', MONKEY: 'not a secret at all' })
  const found = { list: ['pa"ss$&word'], json: JSON.stringify('pa"ss$&word'), other: 'not a secret at all' }
  expect(redactDeep(found)).toEqual({
    list: ['<redacted:env/CHAT_TOKEN>'],
    json: '"<redacted:env/CHAT_TOKEN>"',
    other: 'not a secret at all',
  })
})
