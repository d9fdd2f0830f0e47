import type { ModelRequest } from 'dsh-kit/mock-llm'
import { modeOf } from '../../support/core/modes.ts'
import { historyText } from '../../support/core/sessions.ts'
import { type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { type Answer, failure, type Received } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { imageBlock, imageTrial as trial, png, seeing, STORE } from './pictures.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const HOUR_MS = 3_600_000
const LOOK = { type: 'text', text: 'Look.' }

const imagesIn = (request?: ModelRequest): Data[] => request?.messages.flatMap(({ images = [] }) => images) ?? []
const routes = (seen: Received[]): string[] =>
  seen.splice(0).map(({ method, path }) => `${method} ${path.replace('/v1/', '')}`)
const [UPLOAD, ASK] = ['POST files', 'POST messages']

/** The options for a request with one stored image. */
async function withImage(desk: PluginDesk): Promise<object> {
  await desk.mount(STORE)
  return { messages: [userMessage('Look.', await imageBlock(desk, png(2, 2)))] }
}

export default [
  trial({
    id: 'attachments/oldest-images-dropped',
    claim: "When a request's images are over its budget of bytes, the oldest give way to a note, and the turn goes on.",
    source,
    given: { spare: 0 },
    async act(desk, { spare }) {
      await desk.mount(STORE)
      await desk.mountIfShipped('dsh-compaction-image-offload')
      // Of 72, 75 and 78 bytes, or 96, 100 and 104 in base64. The last two just fit.
      const images = [png(1, 1), png(2, 1), png(3, 1)]
      await desk.adapter({
        ...seeing(desk),
        maxRequestImageBytes: 204 + spare,
        maxRequestFilesBytes: 153 + spare,
        imageOffloadByteQuantum: 1,
      })
      const requests = await inTurn(images, async (data) => desk.send([LOOK, await imageBlock(desk, data)]))
      return {
        sent: requests.map((request) => imagesIn(request).map(({ bytes }) => bytes)),
        notes: requests.map((request) => historyText(request)?.match(/image omitted/g)?.length ?? 0),
      }
    },
    expected: { sent: [[72], [72, 75], [75, 78]], notes: [0, 0, 1] },
    control: { why: 'The budget is a byte smaller.', given: { spare: -1 }, mustFail: ['sent', 'notes'] },
  }),

  trial({
    id: 'attachments/images-dropped-for-good',
    claim:
      'Over `maxImagesPerRequest`, the oldest images go in batches, and stay out when the limit rises and the session is reopened.',
    source: 'packages/compaction/compaction-image-offload/README.md',
    needs: ['image-normalizing'],
    given: { imageOffloadCountQuantum: 2 },
    async act(desk, { imageOffloadCountQuantum }) {
      await desk.mount(STORE)
      await desk.mount('dsh-compaction-image-offload')
      await desk.adapter({ maxImagesPerRequest: 3, imageOffloadCountQuantum })
      const requests = await inTurn([[1, 2, 3], [4], [5, 6]], async (widths) =>
        desk.send([LOOK, ...(await inTurn(widths, (width) => imageBlock(desk, png(width, 1))))]),
      )
      await desk.adapter()
      await desk.reopen()
      requests.push((await desk.run('Again.')).requests[0])
      return {
        widths: requests.map((request) =>
          historyText(request)
            ?.match(/(?<=request preview )\d/g)
            ?.join(''),
        ),
      }
    },
    expected: { widths: ['123', '34', '56', '56'] },
    control: { why: 'They go one by one.', given: { imageOffloadCountQuantum: 1 }, mustFail: ['widths'] },
  }),

  trial({
    id: 'attachments/text-only-model',
    claim: {
      '0.2': 'A model that takes only text gets a note in place of each image.',
      '0.1': 'A request with an image for a model that takes only text is `UNSUPPORTED_CONTENT`, and is not sent.',
    },
    source,
    given: { inputModalities: ['text'] },
    async act(desk, model) {
      await desk.adapter(seeing(desk, model))
      const { outcome, request } = await desk.generate(await withImage(desk))
      return { seen: [outcome, imagesIn(request).length, historyText(request)?.includes('image omitted')] }
    },
    expected: (line) => ({
      seen: line.pick({ '0.2': ['stop', 0, true], '0.1': ['UNSUPPORTED_CONTENT', 0, undefined] }),
    }),
    control: { why: 'The model takes images.', given: { inputModalities: ['text', 'image'] }, mustFail: ['seen'] },
  }),

  trial({
    id: 'attachments/request-size-and-price',
    claim:
      "An image is sent scaled to the provider's 1,024 tokens, or to the model's own budget, and is counted as the provider counts it.",
    source,
    needs: ['image-normalizing'],
    given: { imagePixelBudget: 'low' as unknown },
    async act(desk, model) {
      await desk.mount(STORE)
      const target = (width: number, height: number): Promise<Data> =>
        desk.ask('llm.imageRequestTarget', desk.route.provider, desk.route.model, { width, height })
      const targets = [
        await target(1302, 1302),
        await target(1303, 1303),
        await target(2000, 1000),
        await target(8000, 10),
      ]
      await desk.run('Hello.')
      const tokens = await inTurn([png(1, 1), png(600, 600)], async (data) => {
        const told = (await desk.send([await imageBlock(desk, data)]))?.messages.at(-1)?.text.trim() ?? ''
        const { nodes } = await desk.ask('tokenMeter.measure', desk.session)
        return nodes.at(-2).tokens - Math.ceil(told.length / 4) - 8
      })
      await desk.adapter(seeing(desk, model))
      const { request } = await desk.generate({ messages: [userMessage(await imageBlock(desk, png(600, 600)))] })
      return {
        targets: targets.map(({ width, height, maxBytes }) => [width, height, maxBytes / 1024 / 1024]),
        tokens,
        low: [/request preview (\S+)px/.exec(historyText(request) ?? '')?.[1], imagesIn(request)[0]?.mediaType],
      }
    },
    expected: {
      targets: [
        [1302, 1302, 2],
        [1302, 1302, 2],
        [1848, 924, 2],
        [4096, 5, 2],
      ],
      tokens: [184, 242],
      low: ['512x512', 'image/jpeg'],
    },
    control: { why: 'The model has no budget.', given: { imagePixelBudget: undefined }, mustFail: ['low'] },
  }),

  trial({
    id: 'attachments/upload-reused',
    claim:
      'An image is uploaded for seven days and reused until its last hour, by the same key only. The record is private, and holds no key.',
    source,
    needs: ['stock-messages'],
    given: { hoursLater: 167.1 },
    async act(desk, { hoursLater }) {
      const options = await withImage(desk)
      const { url, seen } = await desk.serve()
      const send = async (hours: number, config: object = {}): Promise<void> => {
        await desk.order('stopClock', Date.now() + hours * HOUR_MS)
        await desk.adapter({ baseURL: url, ...config })
        await desk.generate(options)
      }
      await send(0)
      const lifetime = /name="expires_after\[seconds\]"\s+(\d+)/.exec(String(seen[0]?.body))?.[1]
      const betas = seen.map(({ headers }) => headers['anthropic-beta'])
      const first = routes(seen)
      const later = await inTurn(
        [[166.9], [0, { apiKeyEnv: 'OTHER_KEY' }], [hoursLater]] as Parameters<typeof send>[],
        async (args) => (await send(...args), routes(seen)),
      )
      const record = 'llm-deepseek/files-v3.json'
      return {
        first: [first, lifetime, betas],
        later,
        record: [modeOf(desk.dsh.home.at(record)), desk.dsh.home.read(record)?.includes('keyless')],
      }
    },
    expected: {
      first: [[UPLOAD, ASK], '604800', ['files-api-2025-04-14', 'files-api-2025-04-14']],
      later: [[ASK], [UPLOAD, ASK], [UPLOAD, ASK]],
      record: ['600', false],
    },
    control: { why: 'Less time passes.', given: { hoursLater: 100 }, mustFail: ['later'] },
  }),

  trial({
    id: 'attachments/upload-recovery',
    claim: 'An upload that the provider has lost is made again, once. If uploading fails, the image goes inline.',
    source,
    needs: ['stock-messages'],
    given: { message: 'The file was not found.' },
    async act(desk, { message }) {
      const options = await withImage(desk)
      let refusals: Record<string, Answer[]> = {}
      const { seen } = await desk.gateway({}, ({ path }) => refusals[path]?.pop())
      const lost = failure(400, message)
      const plans: (typeof refusals)[] = [
        { '/v1/messages': [lost, lost] },
        { '/v1/files': [failure(500, 'Down.')] },
        { '/v1/messages': [lost] },
      ]
      const [twice, failed, once] = await inTurn(plans, async (plan) => {
        refusals = plan
        const { outcome, request } = await desk.generate(options)
        return [outcome, routes(seen), imagesIn(request).map(({ fileId }) => (fileId ? 'uploaded' : 'inline'))]
      })
      return { once, twice, failed }
    },
    expected: {
      once: ['stop', [UPLOAD, ASK, UPLOAD, ASK], ['uploaded']],
      twice: ['INVALID_REQUEST', [UPLOAD, ASK, UPLOAD, ASK], []],
      failed: ['stop', [UPLOAD, ASK], ['inline']],
    },
    control: { why: 'The error is about something else.', given: { message: 'No.' }, mustFail: ['once', 'twice'] },
  }),

  trial({
    id: 'attachments/full-storage',
    claim:
      "When the provider's storage is full, DSH deletes the oldest of its own uploads, on any page of the list, and no other file.",
    source,
    needs: ['stock-messages'],
    given: { oldest: 'contract.pdf' },
    async act(desk, { oldest }) {
      const options = await withImage(desk)
      const { seen, queue } = await desk.gateway({ fileQuotaCleanupBatch: 2 }, ({ method, path }) =>
        method === 'DELETE' ? { body: { id: path.split('/').at(-1), type: 'file_deleted' } } : undefined,
      )
      const file = (year: number, filename: string): object => ({
        id: `of-${year}`,
        type: 'file',
        mime_type: 'image/png',
        size_bytes: 1,
        filename,
        created_at: `${year}-01-01T00:00:00Z`,
      })
      queue.push(
        failure(400, 'Storage quota exceeded.'),
        { body: { data: [file(2024, 'dsh-a.png'), file(2022, 'dsh-b.png')], has_more: true, last_id: 'of-2022' } },
        { body: { data: [file(2021, 'dsh-c.png'), file(2020, oldest)], has_more: false } },
      )
      await desk.generate(options)
      return { requests: routes(seen).map((route) => route.replace(/\?.*/, '')) }
    },
    expected: {
      requests: [UPLOAD, 'GET files', 'GET files', 'DELETE files/of-2021', 'DELETE files/of-2022', UPLOAD, ASK],
    },
    control: { why: "The oldest file is DSH's own.", given: { oldest: 'dsh-d.png' }, mustFail: ['requests'] },
  }),
]
