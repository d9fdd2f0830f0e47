import { hash } from 'node:crypto'
import { type Answer, failure, type Received } from '../../support/trials/loopback.ts'
import { type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { returned } from '../model/probes.ts'
import { imageBlock, imageTrial as trial, png, STORE } from './pictures.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const RECORD = 'llm-deepseek/files-v3.json'

const isUpload = ({ method, path }: Received): boolean => method === 'POST' && path.endsWith('/files')
const uploadsIn = (seen: Received[]): number => seen.splice(0).filter(isUpload).length
const fileIdsIn = ({ body }: Received): string[] => String(body).match(/(?<="file_id":")[^"]+/g) ?? []

/** The options for a request with stored images of these widths. */
async function withImages(desk: PluginDesk, ...widths: number[]): Promise<{ messages: object[] }> {
  await desk.mount(STORE)
  return { messages: [userMessage('Look.', ...(await inTurn(widths, (width) => imageBlock(desk, png(width, 1)))))] }
}

export default [
  trial({
    id: 'attachments/upload-shared',
    claim:
      'Requests that need one image at once upload it once, under a name that begins with `dsh-`. Another base URL gets its own upload.',
    source,
    needs: ['stock-messages'],
    given: { width: 1 },
    async act(desk, { width }) {
      const requests = [await withImages(desk, 1), await withImages(desk, width, width)]
      const { seen } = await desk.gateway()
      desk.dsh.model.script(() => 'Done.')
      await returned(
        desk,
        ['llm'],
        `await Promise.all(${JSON.stringify(requests)}.map((options) => Array.fromAsync(ctx.llm.stream({ ...${JSON.stringify(desk.route)}, ...options }))))`,
      )
      const name = /filename="([^"]+)"/.exec(String(seen[0]?.body))?.[1]
      const other = await desk.gateway()
      await desk.generate(requests[0])
      return {
        name: name?.replace(hash('sha256', png(1, 1)).slice(0, 16), 'digest').replace(/[\da-f]{8}/, 'variant'),
        uploads: [seen, other.seen].map(uploadsIn),
      }
    },
    expected: { name: 'dsh-digest-variant.png', uploads: [1, 1] },
    control: { why: 'The images differ.', given: { width: 2 }, mustFail: ['uploads'] },
  }),

  trial({
    id: 'attachments/upload-doubted',
    claim:
      'An image goes inline if its upload is redirected, or is confirmed with another size or no id. A damaged record only costs an upload.',
    source,
    needs: ['stock-messages'],
    given: { size_bytes: 71 },
    async act(desk, size) {
      const options = await withImages(desk, 1)
      const file = { id: 'a', type: 'file', mime_type: 'image/png', size_bytes: 72, filename: 'a', created_at: '2040' }
      const answers: Answer[] = [
        ...[size, { id: '' }, { type: 'other' }, { created_at: 'never' }].map((flaw) => ({
          body: { ...file, ...flaw },
        })),
        { status: 307, headers: { location: '/v1/files' } },
      ]
      const inline = async (answer: Answer): Promise<unknown> => {
        const left = [answer]
        const { seen } = await desk.gateway({}, (request) => (isUpload(request) ? left.pop() : undefined))
        return (await desk.generate(options)).outcome === 'stop' && seen.flatMap(fileIdsIn).length === 0
      }
      const doubted = await inTurn(answers, inline)
      const { seen } = await desk.gateway()
      const damages = [(text: string) => text, () => '{', (text: string) => text.replace(/"bytes": \d+/, '"bytes": -1')]
      await desk.generate(options)
      const uploads = await inTurn(damages, async (damage) => {
        desk.dsh.home.write(RECORD, damage(desk.dsh.home.read(RECORD) ?? ''))
        seen.length = 0
        await desk.generate(options)
        return uploadsIn(seen)
      })
      return { inline: doubted, uploads }
    },
    expected: { inline: Array(5).fill(true), uploads: [0, 1, 1] },
    control: { why: 'The size is right.', given: { size_bytes: 72 }, mustFail: ['inline'] },
  }),

  trial({
    id: 'attachments/upload-blamed',
    claim:
      'When the provider names the upload that it lost, only that one is made again. When it cannot read one, the error says which image that is.',
    source,
    needs: ['stock-messages'],
    given: { suffix: '' },
    async act(desk, { suffix }) {
      const options = await withImages(desk, 1, 2)
      const { seen, queue } = await desk.gateway()
      await desk.generate(options)
      const [, second] = seen.splice(0).flatMap(fileIdsIn)
      queue.push(failure(400, `Unsupported image ${second}.`), failure(400, 'Unsupported image.'))
      const blamed = await inTurn([...queue], async () => {
        const { message }: Data = (await desk.generate(options)).failure ?? {}
        return message.match(/message \d, image \d|\dx\d\b/g)
      })
      queue.push(failure(400, `The file ${second}${suffix} has expired.`))
      return { blamed, again: [(await desk.generate(options)).outcome, uploadsIn(seen)] }
    },
    expected: {
      blamed: [
        ['message 1, image 2', '2x1'],
        ['message 1, image 1', '1x1', 'message 1, image 2', '2x1'],
      ],
      again: ['stop', 1],
    },
    control: { why: 'It names no upload of these.', given: { suffix: '0' }, mustFail: ['again'] },
  }),
]
