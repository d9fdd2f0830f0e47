import { historyText } from '../../support/core/sessions.ts'
import { userMessage } from '../../support/trials/plugin-desk.ts'
import { call } from '../../support/trials/desk.ts'
import { failure } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { imageBlock, imageTrial as trial, png, STORE } from './pictures.ts'

const source = 'packages/compaction/compaction-image-offload/README.md'

export default [
  trial({
    id: 'attachments/image-budgets',
    claim:
      'A request over a budget of bytes names how many images must go to free a whole batch of bytes; inline images count as base64.',
    source,
    needs: ['image-normalizing'],
    given: { batch: 100 },
    async act(desk, { batch }) {
      await desk.mount(STORE)
      // Four of 72 bytes, or of 96 in base64.
      const messages = [userMessage('Look.', ...Array(4).fill(await imageBlock(desk, png(1, 1))))]
      const toDrop = (configs: object[]): Promise<unknown[]> =>
        inTurn(configs, async (config) => {
          await desk.gateway(config, ({ path }) => (path.endsWith('/files') ? failure(500, 'Down.') : undefined))
          const reply = await desk.generate({ messages })
          return reply.failure?.offloadImages ?? reply.outcome
        })
      return {
        uploaded: await toDrop(
          [288, 287].map((bytes) => ({ maxRequestFilesBytes: bytes, imageOffloadByteQuantum: batch })),
        ),
        inline: await toDrop(
          [384, 383].map((bytes) => ({ maxInlineRequestImageBytes: bytes, inlineImageOffloadByteQuantum: batch * 2 })),
        ),
      }
    },
    expected: { uploaded: ['stop', 2], inline: ['stop', 3] },
    control: { why: 'The batch is smaller.', given: { batch: 10 }, mustFail: ['uploaded', 'inline'] },
  }),

  trial({
    id: 'attachments/summary-drops-images',
    claim: 'When the request for a summary has too many images, the oldest is dropped, and the compaction goes on.',
    source,
    needs: ['image-normalizing'],
    given: { maxImagesPerRequest: 1 },
    async act(desk, limit) {
      for (const name of [STORE, 'dsh-compaction-image-offload', 'dsh-compaction-basic', 'dsh-command-compact'])
        await desk.mount(name)
      await desk.send([
        { type: 'text', text: 'x'.repeat(4000) },
        await imageBlock(desk, png(1, 1)),
        await imageBlock(desk, png(2, 1)),
      ])
      await desk.adapter({ ...limit, imageOffloadCountQuantum: 1 })
      const { command, requests } = await desk.command('/compact')
      return { outcome: command?.outcome, widths: historyText(requests[0])?.match(/(?<=request preview )\d/g) }
    },
    expected: { outcome: 'success', widths: ['2'] },
    control: { why: 'Both images fit.', given: { maxImagesPerRequest: 2 }, mustFail: ['widths'] },
  }),

  trial({
    id: 'attachments/read-images-dropped',
    claim:
      "An image in a tool's result gives way like any other, to a note with its path, and is then counted as that note.",
    source,
    needs: ['image-normalizing'],
    given: { maxImagesPerRequest: 1 },
    async act(desk, limit) {
      for (const name of [STORE, 'dsh-compaction-image-offload']) await desk.mount(name)
      await desk.adapter({ ...limit, imageOffloadCountQuantum: 1 })
      desk.write({ 'a.png': png(1, 1), 'b.png': png(2, 1) })
      const { requests, final } = await desk.play(
        ['a.png', 'b.png'].map((file_path) => call('read_image', { file_path })),
      )
      const results = requests.at(-1)?.messages.filter(({ role }) => role === 'tool') ?? []
      const { nodes } = await desk.ask('tokenMeter.measure', desk.session)
      return {
        told: [final, ...results.map(({ text }) => text.match(/image omitted|request preview|attachments\/v1/g))],
        'counted-less': nodes.at(-2).tokens - nodes.at(-4).tokens > 150,
      }
    },
    expected: {
      told: ['Done.', ['image omitted', 'attachments/v1'], ['request preview', 'attachments/v1']],
      'counted-less': true,
    },
    control: { why: 'Both images fit.', given: { maxImagesPerRequest: 2 }, mustFail: ['told', 'counted-less'] },
  }),
]
