import { call } from '../../support/trials/desk.ts'
import { GIF, imageTrial as trial, PHOTO, png, seeing, STORE, WEBP } from './pictures.ts'

const source = 'packages/fs/tool-fs/README.md'
const reads = (...paths: string[]): ReturnType<typeof call>[] =>
  paths.map((file_path) => call('read_image', { file_path }))

export default [
  trial({
    id: 'attachments/read-image-formats',
    claim: {
      '0.2':
        '`read_image` takes PNG, JPEG, WebP and GIF by an extension in any case, or by content if there is none, and no other file.',
      '0.1': '`read_image` takes PNG, JPEG, WebP and GIF by an extension in any case, and no other file.',
    },
    source,
    given: { wrong: GIF },
    async act(desk, { wrong }) {
      await desk.mount(STORE)
      await desk.adapter(seeing(desk))
      const named = { 'a.PNG': png(3, 2), 'a.jpg': PHOTO, 'a.jpeg': PHOTO, 'a.webp': WEBP, 'a.gif': GIF }
      const bare = { png: png(3, 2), jpeg: PHOTO, webp: WEBP, gif: GIF }
      const others = { 'a.bmp': png(3, 2), 'wrong.png': wrong, text: 'Text.' }
      const taken = async (files: Record<string, string | Buffer>): Promise<boolean[]> => {
        desk.write(files)
        return (await desk.outcomes(...reads(...Object.keys(files)))).map((outcome) => outcome === 'ok')
      }
      return {
        named: await taken(named),
        bare: await taken(bare),
        others: await taken(others),
        told: /<content>\s*(.*?)\s*<\/content>/s.exec((await desk.told(...reads('a.PNG')))[0] ?? '')?.[1],
      }
    },
    expected: (line) => ({
      named: Array(5).fill(true),
      bare: Array(4).fill(line.pick({ '0.2': true, '0.1': false })),
      others: [false, false, false],
      told: 'image/png image, 3x2 px, 88 bytes',
    }),
    control: { why: 'The file is what its name says.', given: { wrong: png(1, 1) }, mustFail: ['others'] },
  }),

  trial({
    id: 'attachments/read-image-refusals',
    claim:
      '`read_image` tells the model the limit that an image is over, and reads nothing for a model that takes only text.',
    source,
    given: { inputModalities: ['text'] },
    async act(desk, { inputModalities }) {
      await desk.mount(STORE, { maxImageDimension: 8, maxImagePixels: 24, maxImageBytes: 500 })
      await desk.adapter(seeing(desk))
      desk.write({ 'wide.png': png(9, 1), 'dense.png': png(5, 5), 'heavy.png': png(20, 20), 'fine.png': png(1, 1) })
      const told = await desk.told(...reads('wide.png', 'dense.png', 'heavy.png'))
      await desk.adapter(seeing(desk, { inputModalities }))
      return {
        limits: told.map((text) => /\b(?:8(?=px)|24(?=-pixel)|500\b)/.exec(text)?.[0]),
        'text-only': await desk.another('blind').outcomes(...reads(desk.at('fine.png'))),
      }
    },
    expected: { limits: ['8', '24', '500'], 'text-only': ['error'] },
    control: { why: 'The model takes images.', given: { inputModalities: ['text', 'image'] }, mustFail: ['text-only'] },
  }),

  trial({
    id: 'attachments/read-image-scale',
    claim:
      '`read_image` gives the first size of an image that was scaled down, and the factor that maps coordinates back.',
    source,
    needs: ['image-normalizing'],
    given: { normalizedImageMaxPixels: 200 },
    async act(desk, config) {
      await desk.mount(STORE, config)
      desk.write({ 'a.png': png(50, 25) })
      const [told = ''] = await desk.told(...reads('a.png'))
      return { sizes: told.match(/\d+x\d+(?= px)/g)?.slice(0, 2), factor: /coordinates by ([\d.]+)/.exec(told)?.[1] }
    },
    expected: { sizes: ['20x10', '50x25'], factor: '2.50' },
    control: { why: 'The image fits.', given: { normalizedImageMaxPixels: 2000 }, mustFail: ['sizes', 'factor'] },
  }),
]
