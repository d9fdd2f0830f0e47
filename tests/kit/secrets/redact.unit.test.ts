import { inspect } from 'node:util'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { redact, redactDeep, rememberSecrets } from '../../../kit/secrets/redact.ts'

const body = 'a1B2'.repeat(9)

test.for([
  [`key sk-${body}.`, 'key <redacted:key/sk>.'],
  [`"line\\nsk-${body}"`, '"line\\n<redacted:key/sk>"'],
  [`"line\\nghp_${body}"`, '"line\\n<redacted:token/github>"'],
  ['PORT=12345678\nDB_PASSWORD="hunter2222"', 'PORT=12345678\nDB_PASSWORD="<redacted:env/DB_PASSWORD>"'],
  ['DB_PASSWORD=p@ss!w0rd#$% next', 'DB_PASSWORD=<redacted:env/DB_PASSWORD> next'],
  ['export A_SECRET=\'two words, "quoted"\'', "export A_SECRET='<redacted:env/A_SECRET>'"],
  ['A_KEY="first line\nsecond line"\nB=1', 'A_KEY="<redacted:env/A_KEY>"\nB=1'],
  ['{"text":"A=1\\nA_TOKEN=$ecr3t&more\\nB=2"}', '{"text":"A=1\\nA_TOKEN=<redacted:env/A_TOKEN>\\nB=2"}'],
  ['["A_TOKEN=abcdefgh","next"]', '["A_TOKEN=<redacted:env/A_TOKEN>","next"]'],
  [`A_KEY=sk-${body}`, 'A_KEY=<redacted:env/A_KEY>'],
  [`ghp_${body}`, '<redacted:token/github>'],
  [`Authorization: Bearer ${body}`, 'Authorization: Bearer <redacted:token/bearer>'],
  ['authorization: Basic YWRhOnB3', 'authorization: Basic <redacted:field/authorization>'],
  ['postgres://ada:hunter2@db.test/x', 'postgres://ada:<redacted:password/url>@db.test/x'],
  ['redis://:pw@cache:6379', 'redis://:<redacted:password/url>@cache:6379'],
  ['amqp://ada@x.test:p@ss@queue/', 'amqp://ada@x.test:<redacted:password/url>@queue/'],
  ['/v1?q=1&api_key=abcd1234&page=2', '/v1?q=1&api_key=<redacted:field/api_key>&page=2'],
  ['run --access-token=abcd1234 now', 'run --access-token=<redacted:field/access-token> now'],
  ['{"password":"a\\"b c9d","user":"ada"}', '{"password":"<redacted:field/password>","user":"ada"}'],
  ['"{\\"apiKey\\":\\"abcdefgh\\"}"', '"{\\"apiKey\\":\\"<redacted:field/apiKey>\\"}"'],
  ['{"secret":123456789,"a":1}', '{"secret":<redacted:field/secret>,"a":1}'],
  ["{ clientSecret: 'abcdefgh' }", "{ clientSecret: '<redacted:field/clientSecret>' }"],
  ['db:\n  password: hunter2\n', 'db:\n  password: <redacted:field/password>\n'],
  ['error: token=abcd1234', 'error: token=<redacted:field/token>'],
])('%s is recognised by its shape', ([text, redacted]) => {
  expect(redact(text)).toBe(redacted)
  expect(redact(redacted)).toBe(redacted)
})

test.for([
  'task-force-for-the-whole-of-the-year at http://127.0.0.1:8080/a@b',
  '{"url":"http://host:8080","mail":"a@b.test"}',
  'API_KEY=${API_KEY} A_TOKEN=$OTHER_TOKEN B_KEY=readKey() C_KEY=<your-key> DEEPSEEK_API_KEY=keyless PWD=/home/ada',
  "{ password: options.password, token: 'identifier', secret: z.string().min(8), key: 'PROJ-12345' }",
  '{"maxTokens":25600000,"password":{"type":"string"},"secret":"The secret has 32 bytes"}',
  'Send "authorization: Bearer ADMIN_TOKEN".',
  'Unexpected token: punctuation',
])('%s is left alone', (text) => {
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

test('config gives up its secrets at any depth and of any type, and nothing else', () => {
  const secrets = {
    apiKey: 'from-a-string',
    password: 918273645546,
    tokens: ['from-a-list'],
    credentials: { primary: { value: 'from-a-map' } },
    servers: [{ args: ['--verbose', '--api-key', 'from-a-flag'], url: 'redis://:from%2Fa-url@cache' }],
    variables: [{ name: 'PAIR_KEY', value: 'from-a-pair' }],
    headers: { Authorization: 'Bearer from-a-header' },
  }
  const plain = {
    maxTokens: 10_000_000,
    tokenBudget: 20_000_000,
    apiKeyEnv: 'OTHER_NAME',
    auth: { method: 'device-code' },
  }
  const config = { ...secrets, ...plain, database: 'postgres://postgres:postgres@db' }
  config.self = config
  rememberSecrets([{ insert: [{ id: 'row', config }] }])
  const values = 'from-a-string 918273645546 from-a-list from-a-map from-a-flag from/a-url from-a-header from-a-pair'
  const labels =
    'env/api_Key env/password env/tokens env/credentials env/api_key password/url env/Authorization env/PAIR_KEY'
  expect(redact(values)).toBe(labels.replace(/\S+/g, '<redacted:$&>'))
  expect(redactDeep([918273645546, plain, 'postgres'])).toEqual(['<redacted:env/password>', plain, 'postgres'])
})

test('in other data, "key" is an everyday word', () => {
  rememberSecrets({ key: 'PROJ-12345', access_token: 'from-a-stub' }, 'field')
  expect(redact('PROJ-12345 from-a-stub')).toBe('PROJ-12345 <redacted:field/access_token>')
  expect(redactDeep({ password: 'never-told' })).toEqual({ password: '<redacted:field/password>' })
})

test('a short secret is hidden beside its name only', () => {
  rememberSecrets({ pin: 4821 })
  expect(redact('{"pin":4821} in 4821 ms')).toBe('{"pin":<redacted:env/pin>} in 4821 ms')
})

test('secrets that overlap leave no end showing, and a long one is hidden whole', () => {
  const long = Array.from({ length: 200 }, (_, index) => `${index}${body}/`).join('')
  rememberSecrets({ A_KEY: 'left-middle', B_KEY: 'middle-right', C_KEY: 'redacted', D_KEY: long })
  expect(redact(redact('(left-middle-right)'))).toBe('(<redacted:env/A_KEY>)')
  expect(redact(long)).toMatch(/^(<redacted:env\/D_KEY>)+$/)
})

test('a secret of signs and spaces does not make the search run wild', () => {
  rememberSecrets({ E_KEY: '+ + + + + + + + x', F_KEY: '\\ \\ \\ \\ \\ \\ \\ x' })
  for (const text of ['+', '\\'].map((sign) => sign.repeat(500))) expect(redact(text)).toBe(text)
})

test('any value is hidden in any of the ways that it is written', async () => {
  const json = JSON.stringify
  const forms = [
    String,
    json,
    (value) => json(json({ value })),
    (value) => json(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    (value) => inspect({ value }, { breakLength: 20 }),
    (value) => json(inspect(value)),
    ...['PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED'].map(
      (defaultStringType) => (value) => stringify({ deep: { value } }, { defaultStringType, lineWidth: 30 }),
    ),
    encodeURIComponent,
    (value) => encodeURIComponent(json(value)),
    (value) => new URLSearchParams({ value }).toString(),
    (value) => value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`),
    (value) => `'${value.replaceAll("'", "'\\''")}'`,
  ]
  const gap = fc.string({ unit: fc.constantFrom(...' \n\t"\'`\\&<%+$@:/#é😀\u001b'), minLength: 1, maxLength: 4 })
  let count = 0
  const property = fc.property(fc.array(gap, { minLength: 1, maxLength: 6 }), (gaps) => {
    const secret = `${gaps.map((each) => `LEAK${++count}${each}`).join('')}LEAK`
    rememberSecrets({ SOME_KEY: secret })
    for (const form of forms) expect(redact(form(secret))).not.toMatch(/LEA|EAK/)
    for (const before of ['', 'a', 'ab']) {
      expect(redact(Buffer.from(before + secret).toString('base64'))).toMatch(/^.{0,3}<redacted:env\/SOME_KEY>.{0,3}$/)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
})
