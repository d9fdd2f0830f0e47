import { once } from 'node:events'
import { createServer } from 'node:http'
import { beforeAll, expect, test } from 'vitest'
import { fileOf, probing, testFiles } from './scenario-run.ts'

const API = 'https://api.example.test'
const STUBBED = 'every request was stubbed'
const results = (...texts) => texts.map((result) => ({ tool: 'probe', result }))
const post = {
  do: 'fetch',
  url: `${API}/items`,
  init: { method: 'POST', headers: { 'x-id': '7' }, body: '{"a":1,"b":2}' },
}

const passing = {
  'json, by a path parameter': {
    http: [{ url: `${API}/items/:id`, json: { a: 1 } }],
    model: probing({ do: 'fetch', url: `${API}/items/7` }),
    expect: { calls: results('200 {"a":1}'), http: [`${API}/items/7`] },
  },
  'node:http and node:https': {
    http: [{ url: '*/plain', body: 'hi' }],
    model: probing({ do: 'get', url: `${API}/plain` }, { do: 'get', url: 'http://other.test:8080/plain' }),
    expect: { calls: results('hi', 'hi') },
  },
  'once, then the shared stub': {
    http: [{ url: `${API}/shared`, status: 503, once: true }],
    model: probing({ do: 'fetch', url: `${API}/shared` }, { do: 'fetch', url: `${API}/shared` }),
    expect: { calls: results('503 ', '200 shared') },
  },
  'a query': {
    http: [
      { url: `${API}/?q=a`, body: 'A' },
      { url: `${API}/?q=b`, body: 'B' },
    ],
    model: probing({ do: 'fetch', url: `${API}/?page=1&q=b` }, { do: 'fetch', url: `${API}/?q=a` }),
    expect: { calls: results('200 B', '200 A') },
  },
  'a network error': {
    http: [{ url: `${API}/*`, error: true }],
    model: probing({ do: 'quietFetch', url: `${API}/x` }),
    expect: { calls: results('caught') },
  },
  'a post': {
    http: [{ method: 'post', url: `${API}/items`, status: 201 }],
    model: probing(post),
    expect: { http: [{ method: 'POST', headers: { 'X-Id': 7 }, json: { b: 2 } }] },
  },
}

let run, origin, blocked
let connections = 0
beforeAll(async () => {
  await using closed = createServer((_request, response) => response.end('reached')).on(
    'connection',
    () => connections++,
  )
  await using open = createServer((_request, response) => response.end('real'))
  await Promise.all([closed, open].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')))
  const { port } = closed.address()
  origin = `http://127.0.0.1:${port}`
  const real = `http://127.0.0.1:${open.address().port}/`
  const inputs = [
    { do: 'quietFetch', url: `${origin}/a?b=1` },
    { do: 'get', url: `${origin}/c` },
    { do: 'socket', port },
    { do: 'quietFetch', url: 'https://nowhere.invalid/d' },
    { do: 'get', url: 'https://nowhere.invalid/e' },
  ]
  blocked = { model: probing(...inputs), expect: { calls: results(...inputs.map(() => 'caught')) } }
  run = await testFiles({
    'no-stubs.dsh.yaml': fileOf({}, { 'with no stubs': blocked }),
    'stubs.dsh.yaml': fileOf(
      { reuse: true, http: [{ url: `${API}/shared`, body: 'shared' }] },
      {
        ...passing,
        'beside stubs': blocked,
        'the wrong method': { http: [{ method: 'GET', url: `${API}/items` }], model: probing(post) },
        'the wrong body': { ...passing['a post'], expect: { http: [{ json: { b: 3 } }] } },
        passthrough: {
          http: [{ url: real, passthrough: true }],
          model: probing({ do: 'fetch', url: real }),
          expect: { calls: results('200 real') },
        },
      },
    ),
  })
})

test.for([...Object.keys(passing), 'passthrough'])('stubs: %s', (name) => {
  expect(run.failures(name)).toEqual({})
})

test.for(['with no stubs', 'beside stubs'])(
  '%s, a request is blocked and fails, though the plugin catches it',
  (name) => {
    expect(connections).toBe(0)
    expect(Object.keys(run.failures(name))).toEqual([STUBBED])
    expect(run.failures(name)[STUBBED].observed.match(/^\w+ \S+(?= was blocked)/gm)).toEqual([
      `GET ${origin}/a?b=1`,
      `GET ${origin}/c`,
      `CONNECT ${origin.replace('http', 'tcp')}`,
      'GET https://nowhere.invalid/d',
      'GET https://nowhere.invalid/e',
    ])
  },
)

test('a stub and an expectation each notice a difference', () => {
  expect(run.failures('the wrong method')[STUBBED].observed).toContain(`POST ${API}/items`)
  expect(Object.keys(run.failures('the wrong body'))).toEqual(['http[0].json'])
})
