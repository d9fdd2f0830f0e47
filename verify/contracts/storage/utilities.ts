import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { storageTrial as trial } from './boot.ts'

const needs = ['util-packages' as const]

export default [
  trial({
    id: 'storage/queues-keep-order',
    claim:
      'The queue and the chunked list that carry events give back each item once and in order, however they grow, wrap and shrink.',
    needs,
    given: { front: 'unshift' as 'unshift' | 'push' },
    act: actInside(async ({ load }, { front }) => {
      const { Deque }: Data = await load('deque' as never)
      const { appendChunkedList, iterateChunkedList }: Data = await load('chunked-list' as never)
      const [queue, plain] = [new Deque(), [] as number[]]
      let [wrong, next] = [0, 0]
      for (const [pushes, pops] of [
        [10, 7],
        [12, 3],
        [60, 65],
        [100, 120],
        [5, 0],
      ] as const) {
        for (let count = 0; count < pushes; count++, next++) {
          const goesFirst = next % 7 === 6
          queue[goesFirst ? 'pushFront' : 'pushBack'](next)
          plain[goesFirst ? front : 'push'](next)
        }
        for (let count = 0; count < pops; count++)
          if (queue.popFront() !== plain.shift() || queue.size !== plain.length) wrong++
      }
      queue.clear()
      const lists: Data[] = [undefined]
      for (let value = 0; value < 130; value++) lists.push(appendChunkedList(lists.at(-1), value))
      return {
        wrong,
        cleared: [queue.size, queue.popFront()],
        inOrder: [0, 64, 65, 130].map(
          (length) => [...iterateChunkedList(lists[length])].filter((value, index) => value === index).length,
        ),
        chunk: lists[130].previous.values.length,
      }
    }),
    expected: { wrong: 0, cleared: [0, null], inOrder: [0, 64, 65, 130], chunk: 64 },
    control: { why: 'Nothing is expected to go first.', given: { front: 'push' }, mustFail: ['wrong'] },
  }),

  trial({
    id: 'storage/file-addresses',
    claim:
      "A file's address leads back to its session and path, whatever characters it has. A path is shortened only inside the folder or the home.",
    needs,
    given: { beside: '/app-old/a' },
    act: actInside(async ({ load }, { beside }) => {
      const paths: Data = await load('util-workspace-path' as never)
      const address = (path: string): string => paths.fileAddressFor('s/1', '/app/', path)
      return {
        address: address('./a b/c#?%'),
        back: ['./a b/c#?%', '/app/a', '/app', beside].map(
          (path) => paths.parseFileAddress(`${address(path)}?line=1`).path,
        ),
        absolute: paths.parseFileAddress(paths.absoluteFileAddress('/a b')),
        refused: ['x', 'session//a', 'session/s', 'session/s/%', 'absolute/'].map((rest) =>
          paths.parseFileAddress(`dsh-resource://file/${rest}`),
        ),
        short: ['/app/', '/app/a', beside].map(
          (path) => `${paths.abbreviateHomePath(path, '/app/')} ${paths.relativizeToCwd(path, '/app')}`,
        ),
        parts: [
          paths.resolveWorkspacePath('/app/', 'a'),
          paths.resolveWorkspacePath('/app', '/a'),
          paths.workspaceTitleOf('/a/b/'),
          paths.pathPartsOf('/a/b/'),
        ],
        media: ['/a&b', 'a', '//host/a', '/a\n'].map((path) => paths.fileMediaUrl('http://localhost/', path)),
      }
    }),
    expected: {
      address: 'dsh-resource://file/session/s%2F1/a%20b/c%23%3F%25',
      back: ['a b/c#?%', 'a', '', '/app-old/a'],
      absolute: { scope: 'absolute', path: '/a b' },
      refused: Array(5).fill(null),
      short: ['~ ', '~/a a', '/app-old/a /app-old/a'],
      parts: ['/app/a', '/a', 'b', { directory: '/a/', name: 'b' }],
      media: ['http://localhost/api/file?path=%2Fa%26b', null, null, null],
    },
    control: { why: 'The file is inside.', given: { beside: '/app/old/a' }, mustFail: ['back', 'short'] },
  }),

  trial({
    id: 'storage/small-helpers',
    claim:
      "Ids are UUIDs of version 4, base64 is right at any length, a time zone is an IANA name or UTC, and a file's language follows its last extension in any case.",
    needs,
    given: { zone: '+01:00' },
    act: actInside(async ({ load }, { zone }) => {
      const { randomUUID, bytesToBase64 }: Data = await load('util-crypto' as never)
      const { canonicalClientTimeZone }: Data = await load('util-time' as never)
      const { languageForPath, readLangHintForPath }: Data = await load('util-code-language' as never)
      const ids = new Set(Array.from({ length: 50 }, randomUUID))
      const bytes = Uint8Array.from({ length: 70_000 }, (_, index) => index % 251)
      return {
        ids: [...ids].filter((id) =>
          /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(String(id)),
        ).length,
        base64: bytesToBase64(bytes) === Buffer.from(bytes).toString('base64'),
        zones: ['UTC', 'europe/paris', zone, ' UTC', 'CET', 'Sea/Kelp'].map((name) => canonicalClientTimeZone(name)),
        languages: ['a.test.PY', 'a.tsx', 'a.rs', 'a.yml', 'a.ex', 'a.py/b', 'a.constructor'].map(
          (path) => `${languageForPath(path)} ${readLangHintForPath(path)}`,
        ),
      }
    }),
    expected: {
      ids: 50,
      base64: true,
      zones: ['UTC', 'Europe/Paris', null, null, null, null],
      languages: [
        'python py',
        'typescript tsx',
        'rust rs',
        'yaml yaml',
        'elixir ex',
        'undefined undefined',
        'undefined undefined',
      ],
    },
    control: { why: 'The zone has a name.', given: { zone: 'Asia/Tokyo' }, mustFail: ['zones'] },
  }),

  trial({
    id: 'storage/json-values',
    claim:
      'A value counts as JSON only if nothing of it would be lost. Its copy is deep and keeps every key, equality is by content, and freezing is deep.',
    needs,
    given: { zero: 0 },
    act: actInside(async ({ load }, { zero }) => {
      const { isJsonValue, snapshotJsonValue, deepEqualJson, deepFreeze }: Data = await load('util-values' as never)
      const circle: unknown[] = []
      circle.push(circle)
      const shared = { a: [1] }
      const odd = [
        -zero,
        Infinity,
        undefined,
        Array(1),
        Object.assign([], { a: 1 }),
        new Map(),
        { [Symbol()]: 1 },
        Object.defineProperty({}, 'a', { value: 1 }),
        circle,
      ]
      const sound = [null, 'a', 0, [shared, shared], Object.create(null), JSON.parse('{"__proto__":1}')]
      const pairs = [
        [shared, { a: [1] }],
        [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
        [[1], [1, 2]],
        [{}, { a: 1 }],
        [{ a: 1 }, { a: 2 }],
        [[], {}],
        [null, {}],
      ]
      return {
        odd: odd.flatMap((value, index) => (isJsonValue([value]) || snapshotJsonValue([value]) ? index : [])),
        sound: [isJsonValue(sound), JSON.stringify(snapshotJsonValue(sound)), snapshotJsonValue(shared).a === shared.a],
        equal: pairs.map(([left, right]) => deepEqualJson(left, right)),
        frozen: Object.isFrozen(deepFreeze({ shared, circle }).shared.a),
      }
    }),
    expected: {
      odd: [],
      sound: [true, '[null,"a",0,[{"a":[1]},{"a":[1]}],{},{"__proto__":1}]', false],
      equal: [true, true, false, false, false, false, false],
      frozen: true,
    },
    control: { why: 'The number is not a negative zero.', given: { zero: 1 }, mustFail: ['odd'] },
  }),
]
