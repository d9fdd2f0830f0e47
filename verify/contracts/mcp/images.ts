import { fileURLToPath } from 'node:url'
import { pluginRow } from '../../support/core/rows.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { imageTrial, png, seeing, STORE } from '../attachments/pictures.ts'
import { source, use } from './boot.ts'

const image = (width: number, more: object = {}): object => ({
  type: 'image',
  mimeType: 'image/png',
  data: png(width, 1).toString('base64'),
  ...more,
})

export default imageTrial({
  id: 'mcp/images',
  claim:
    "A result's images reach a model that sees, in order. If one is unsound, or the model cannot see, each gives way to a note and the text stays.",
  source,
  needs: ['mcp'],
  given: { widths: [1, 3] },
  async act(desk, { widths }) {
    await desk.mount(STORE)
    await desk.adapter(seeing(desk))
    const args = [fileURLToPath(pluginRow('mcp/stdio').name ?? '')]
    await desk.mount('dsh-mcp-client', { serverName: 'harbour', transport: 'stdio', command: process.execPath, args })
    let sessions = 0
    async function sent(images: object[]): Promise<unknown[]> {
      const content = [{ type: 'text', text: 'Before.' }, ...images, { type: 'text', text: 'After.' }]
      const { requests, calls } = await desk.another(`${++sessions}`).turn(use('reply', { content }))
      const bytes = requests.at(-1)?.messages.flatMap((message) => message.images?.map((one) => one.bytes) ?? [])
      return [bytes, calls[0]?.result?.match(/Before|After|image unavailable/g)]
    }
    const sound = await sent(widths.map((width) => image(width)))
    const unsound = await inTurn(['image/svg+xml', 'image/gif'], (mimeType) => sent([image(1), image(2, { mimeType })]))
    await desk.adapter(seeing(desk, { inputModalities: ['text'] }))
    return { sound, unsound, unseen: await sent([image(1)]) }
  },
  expected: {
    sound: [
      [72, 78],
      ['Before', 'After'],
    ],
    unsound: [0, 1].map(() => [[], ['Before', 'image unavailable', 'image unavailable', 'After']]),
    unseen: [[], ['Before', 'image unavailable', 'After']],
  },
  control: { why: 'The images change places.', given: { widths: [3, 1] }, mustFail: ['sound'] },
})
