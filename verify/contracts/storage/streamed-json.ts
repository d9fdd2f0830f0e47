// `PartialArguments`, with which a tool's card reads a call whose arguments are still arriving.
import { actInside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from './boot.ts'

type Reader =
  | 'has'
  | 'complete'
  | 'text'
  | 'value'
  | 'stringLength'
  | 'stringExceeds'
  | 'textPrefix'
  | 'keys'
  | 'closed'
type View = Record<Reader, (key?: string, option?: unknown) => unknown> & {
  append(text: string): void
  refresh(): boolean
  settle(text: string): View
  invalid: boolean
  isSealed: boolean
}
interface Values {
  PartialArguments: { new (): View; fromText(text: string): View; fromObject(value: unknown): View }
}

const TEXT = String.raw` { "plain" : "abcdef" ,"k\"\u0065y":"a\"\\\/\b\f\n\r\t\u00e9\u00AF\uFa90z\\",
	"number":-1.5 , "yes":true,"list":[1,{"a":"]}\"\\"},[]],"empty":"","last":null} `
const WHOLE: Record<string, unknown> = JSON.parse(TEXT)
const READ = Object.entries(WHOLE).map(([key, value]) =>
  typeof value === 'string'
    ? [key, true, true, value.slice(0, 3), value.length, [value !== '', false], value, null]
    : [key, true, true, null, null, [false, false], null, value],
)

export default [
  trial({
    id: 'storage/streamed-json',
    claim: '`PartialArguments` reads the same fields as `JSON.parse`, however the text is cut into pieces.',
    needs: ['streamed-json'],
    given: { text: TEXT },
    act: actInside(async ({ load }, { text }) => {
      const { PartialArguments }: Values = await load('util-values' as never)
      const read = (view: View): unknown[] =>
        (view.keys() as string[]).map((key) => {
          const length = view.stringLength(key) as number | undefined
          const exceeds = [(length ?? 0) - 1, length ?? 0].map((limit) => view.stringExceeds(key, limit))
          return [
            key,
            view.has(key),
            view.complete(key),
            view.textPrefix(key, 3),
            length,
            exceeds,
            view.text(key),
            view.value(key),
          ]
        })
      const views = [PartialArguments.fromText(text), PartialArguments.fromObject(JSON.parse(text))]
      for (const size of [1, 2, 3, 5, 7, 11])
        for (const readsEarly of [true, false]) {
          const view = new PartialArguments()
          for (let at = 0; at < text.length; at += size) {
            view.append(text.slice(at, at + size))
            if (readsEarly) read(view)
          }
          views.push(view)
        }
      const distinct = (look: (view: View) => unknown): unknown[] =>
        [...new Set(views.map((view) => JSON.stringify(look(view))))].map((json) => JSON.parse(json))
      return {
        fields: distinct(read),
        state: distinct((view) => [view.closed(), view.invalid]),
        absent: distinct((view) => [
          view.has('toString'),
          view.complete('toString'),
          view.text('toString'),
          view.value('toString'),
        ]),
      }
    }),
    expected: { fields: [READ], state: [[true, false]], absent: [[false, false, null, null]] },
    control: { why: 'The text is another.', given: { text: '{"toString":1}' }, mustFail: ['fields', 'absent'] },
  }),

  trial({
    id: 'storage/streamed-json-so-far',
    claim:
      'While arguments arrive, a string is read as far as it is sure, another value once it ends, and `refresh()` tells if an answer changed.',
    needs: ['streamed-json'],
    given: { pieces: ['{"a', '":"x', '\\u00', 'e9', '"', ',"b":1', '2', ',"c":0', '}'] },
    act: actInside(async ({ load, outcome }, { pieces }) => {
      const { PartialArguments }: Values = await load('util-values' as never)
      const readers: ((view: View) => unknown)[] = [
        (view) => view.text('a'),
        (view) => view.complete('a'),
        (view) => view.value('b'),
        (view) => view.closed(),
        (view) => String(view.keys()),
        (view) => view.stringLength('a', { step: 2 }),
        (view) => view.stringLength('a', { step: 2, offset: 1 }),
      ]
      const changes = readers.map((read) => {
        const view = new PartialArguments()
        read(view)
        return pieces
          .flatMap((piece, index) => (view.append(piece), view.refresh() ? `${index}:${read(view)}` : []))
          .join(' ')
      })
      const settled = ['{"a":"x"}', '{"a":"y"}', '{"a":"x"} '].map((whole) => {
        const view = new PartialArguments()
        for (const piece of ['{"a"', '', ':"x"}']) view.append(piece)
        const final = view.settle(whole)
        return `${final === view} ${final.isSealed} ${final.text('a')}`
      })
      const sealed = await outcome(() => PartialArguments.fromText('{').append('}'), /sealed/)
      return { changes, settled, sealed, unread: new PartialArguments().refresh() }
    }),
    expected: {
      changes: ['1:x 3:xé', '4:true', '7:12', '8:true', '1:a 5:a,b 7:a,b,c', '1:1', '1:1 3:2'],
      settled: ['true true x', 'false true y', 'false true x'],
      sealed: 'sealed',
      unread: false,
    },
    control: { why: 'All comes at once.', given: { pieces: ['{"a":"xé","b":12,"c":0}'] }, mustFail: ['changes'] },
  }),

  trial({
    id: 'storage/streamed-json-invalid',
    claim:
      '`PartialArguments` marks text that is no JSON object as invalid without throwing, and keeps what came before the flaw.',
    needs: ['streamed-json'],
    given: {
      texts: [
        '[',
        '{a',
        '{"a"1',
        '{"a":}',
        '{"a":,',
        '{"a"::',
        '{"a":]',
        '{"\n',
        '{"\\q"',
        '{}x',
        '{"a":[}',
        '{"a":tru}',
        '{"a":"x",}',
        '{"a":"x"y',
        '{"a":"x\\qy"}',
        '{"a":"x\\u00g0"}',
        '{"a":"x\\u00"}',
        '{"a":"x\ny"}',
      ],
    },
    act: actInside(async ({ load }, { texts }) => {
      const { PartialArguments }: Values = await load('util-values' as never)
      const read = texts.map((text) => {
        const view = PartialArguments.fromText(text)
        return {
          text,
          kept: view.text('a') ?? view.value('a'),
          isComplete: view.complete('a'),
          isInvalid: view.invalid,
        }
      })
      return {
        accepted: read.filter(({ isInvalid }) => !isInvalid).map(({ text }) => text),
        kept: read.map(({ kept }) => kept ?? '-').join(''),
        complete: read.filter(({ isComplete }) => isComplete).map(({ text }) => text),
        notObjects: [null, ['a'], 'a'].map((value) => PartialArguments.fromObject(value).keys()),
      }
    }),
    expected: {
      accepted: [],
      kept: '------------xxxxxx',
      complete: ['{"a":"x",}', '{"a":"x"y'],
      notObjects: [[], [], []],
    },
    control: { why: 'The text is sound.', given: { texts: ['{ }'] }, mustFail: ['accepted', 'kept'] },
  }),
]
