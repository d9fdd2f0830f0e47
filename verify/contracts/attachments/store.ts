import { hash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { modeOf } from '../../support/core/modes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { filesIn, objectOf, ownStore, replace } from './disk.ts'
import { GIF, imageTrial as trial, PHOTO, png, save, STORE } from './pictures.ts'

const source = 'packages/attachment/attachment-local/README.md'
const MIB = 1024 * 1024

export default [
  trial({
    id: 'attachments/image-stored',
    claim:
      'An image is stored once under its SHA-256, for its owner alone, and its name loses any folder and control character.',
    source,
    given: { width: 3 },
    async act(desk, { width }) {
      await ownStore(desk)
      const data = png(3, 2)
      const { attachmentId, ...described } = await save(desk, data, { name: '/home/me/ sh\u0007ot.png' })
      const again = await save(desk, png(width, 2), { name: `C:\\me\\${'n'.repeat(300)}` })
      const path = objectOf(desk, { attachmentId })
      return {
        id: [attachmentId === `sha256:${hash('sha256', data)}`, readFileSync(path).equals(data)],
        described,
        'long-name': again.name,
        files: filesIn(desk),
        modes: [path, dirname(path)].map(modeOf),
      }
    },
    expected: (line) => ({
      id: [true, true],
      described: { mediaType: 'image/png', width: 3, height: 2, bytes: 88, name: 'shot.png' },
      'long-name': 'n'.repeat(255),
      files: 1,
      modes: [line.pick({ '0.2': '400', '0.1': '600' }), '700'],
    }),
    control: { why: 'The second image is another.', given: { width: 4 }, mustFail: ['files'] },
  }),

  trial({
    id: 'attachments/default-limits',
    claim: {
      '0.2':
        'By default an image may have 20 MiB, 64 million pixels and 8,192 a side, and a message 20 images of 200 MiB in all.',
      '0.1':
        'By default an image may have 3.5 MiB, 40 million pixels and 2,000 a side, and a message 20 images of 100 MiB in all.',
    },
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await desk.mount(STORE, config)
      return { limits: await desk.ask('attachments.imageLimits') }
    },
    expected: (line) => ({
      limits: {
        maxImagesPerMessage: 20,
        mediaTypes: ['image/png', 'image/jpeg', 'image/webp', 'image/gif'],
        ...line.pick({
          '0.2': {
            maxImageBytes: 20 * MIB,
            maxMessageImageBytes: 200 * MIB,
            maxImagePixels: 64e6,
            maxImageDimension: 8192,
          },
          '0.1': {
            maxImageBytes: 3.5 * MIB,
            maxMessageImageBytes: 100 * MIB,
            maxImagePixels: 40e6,
            maxImageDimension: 2000,
          },
        }),
      },
    }),
    control: { why: 'A limit is set.', given: { config: { maxImagePixels: 9 } }, mustFail: ['limits'] },
  }),

  trial({
    id: 'attachments/image-refusals',
    claim:
      'An image at a limit is stored. One over it, or broken, or of another type than it claims, is refused with its own code.',
    source,
    given: { maxImagePixels: 24 },
    async act(desk, { maxImagePixels }) {
      const largest = png(4, 6, { hasAlpha: true })
      await ownStore(desk, { maxImagePixels, maxImageDimension: 8, maxImageBytes: largest.length })
      const codes = (...images: Buffer[]): Promise<string[]> => inTurn(images, (data) => codeOf(save(desk, data)))
      const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')
      return {
        'at-limits': await codes(largest, png(8, 1)),
        over: await codes(Buffer.concat([largest, Buffer.alloc(1)]), png(5, 5), png(9, 1), png(1, 9)),
        broken: await codes(Buffer.alloc(0), png(4, 4).subarray(0, 60), svg, GIF),
        files: filesIn(desk),
      }
    },
    expected: {
      'at-limits': ['ok', 'ok'],
      over: ['IMAGE_TOO_LARGE', 'IMAGE_TOO_MANY_PIXELS', 'IMAGE_DIMENSION_TOO_LARGE', 'IMAGE_DIMENSION_TOO_LARGE'],
      broken: ['INVALID_IMAGE', 'INVALID_IMAGE', 'INVALID_IMAGE', 'IMAGE_TYPE_MISMATCH'],
      files: 2,
    },
    control: { why: 'One pixel more is allowed.', given: { maxImagePixels: 25 }, mustFail: ['over', 'files'] },
  }),

  trial({
    id: 'attachments/batch-all-or-nothing',
    claim:
      "A message's images are stored in order, or none is: too many, too large together, or one that is bad refuses them all.",
    source,
    given: { maxImagesPerMessage: 2 },
    async act(desk, { maxImagesPerMessage }) {
      const image = (data: Buffer, mediaType = 'image/png'): object => ({ data, mediaType })
      const [one, two] = [png(1, 9), png(2, 9)]
      await ownStore(desk, { maxImagesPerMessage, maxMessageImageBytes: one.length + two.length })
      const batches = [
        [image(GIF, 'image/gif'), image(GIF, 'image/gif'), image(GIF, 'image/gif')],
        [image(two), image(two)],
        [image(one), image(GIF, 'image/bmp')],
        [image(one), image(GIF)],
      ]
      const refusals = await inTurn(batches, (batch) => codeOf(desk.ask('attachments.saveImages', batch)))
      const files = filesIn(desk)
      return {
        refusals,
        files,
        widths: (await desk.ask('attachments.saveImages', [image(two), image(one)])).map(({ width }: Data) => width),
      }
    },
    expected: {
      refusals: ['TOO_MANY_IMAGES', 'IMAGES_TOO_LARGE', 'UNSUPPORTED_IMAGE_TYPE', 'IMAGE_TYPE_MISMATCH'],
      files: 0,
      widths: [2, 1],
    },
    control: { why: 'Three images are allowed.', given: { maxImagesPerMessage: 3 }, mustFail: ['refusals', 'files'] },
  }),

  trial({
    id: 'attachments/damage-noticed',
    claim:
      'A stored image that was changed, is described wrongly or has gone is not given out, and an id that is no digest names no file.',
    source,
    given: { isChanged: true },
    async act(desk, { isChanged }) {
      await ownStore(desk)
      const ref = await save(desk, png(2, 3))
      const read = (change: object = {}): Promise<string> =>
        codeOf(desk.ask('attachments.readImage', { ...ref, ...change }))
      const refs = await inTurn(
        [{}, { width: 9 }, { bytes: 9 }, { attachmentId: `sha256:../${ref.attachmentId.slice(7)}` }],
        read,
      )
      // The same size and header, so that only the digest can tell.
      replace(objectOf(desk, ref), isChanged ? png(2, 3).fill(1, 87) : png(2, 3))
      const changed = [await read(), await codeOf(save(desk, png(2, 3)))]
      rmSync(objectOf(desk, ref))
      return { refs, changed, gone: await read() }
    },
    expected: {
      refs: ['ok', 'ATTACHMENT_CORRUPT', 'ATTACHMENT_CORRUPT', 'INVALID_ATTACHMENT_REF'],
      changed: ['ATTACHMENT_CORRUPT', 'ATTACHMENT_CORRUPT'],
      gone: 'ATTACHMENT_NOT_FOUND',
    },
    control: { why: 'The file is as it was.', given: { isChanged: false }, mustFail: ['changed'] },
  }),

  trial({
    id: 'attachments/photo-metadata',
    claim: {
      '0.2': 'A photo is turned upright and loses its EXIF data before it is stored.',
      '0.1': 'A photo is stored as it is, with its EXIF data.',
    },
    source,
    given: { data: PHOTO, mediaType: 'image/jpeg' },
    async act(desk, { data, mediaType }) {
      await ownStore(desk)
      const ref = await save(desk, data, { mediaType })
      return { size: [ref.width, ref.height], 'names-artist': readFileSync(objectOf(desk, ref)).includes('PRIVATE') }
    },
    expected: (line) =>
      line.pick({ '0.2': { size: [2, 4], 'names-artist': false }, '0.1': { size: [4, 2], 'names-artist': true } }),
    control: { why: 'The image is another.', given: { data: GIF, mediaType: 'image/gif' }, mustFail: ['size'] },
  }),

  trial({
    id: 'attachments/images-normalized',
    claim:
      'An image over the stored size, 2,048 squared by default, is scaled down to a JPEG, or to a WebP if it has transparency.',
    source,
    needs: ['image-normalizing'],
    given: { normalizedImageMaxPixels: 200 },
    async act(desk, { normalizedImageMaxPixels }) {
      await ownStore(desk)
      const policy = await desk.ask('attachments.normalizationPolicy')
      await ownStore(desk, { normalizedImageMaxPixels, normalizedImageMaxDimension: 30 })
      const images = [png(20, 10), png(40, 20), png(20, 40, { hasAlpha: true }), png(60, 2)]
      const refs = [
        ...(await inTurn(images, (data) => save(desk, data))),
        await save(desk, GIF, { mediaType: 'image/gif' }),
      ]
      return {
        policy,
        stored: refs.map(({ mediaType, width, height, originalDimensions }) => [
          mediaType,
          width,
          height,
          originalDimensions?.width,
        ]),
      }
    },
    expected: {
      policy: { maxPixels: 2048 * 2048, maxDimension: 8192, maxBytes: 4 * MIB },
      stored: [
        ['image/png', 20, 10, undefined],
        ['image/jpeg', 20, 10, 40],
        ['image/webp', 10, 20, 20],
        ['image/jpeg', 30, 1, 60],
        ['image/jpeg', 1, 1, undefined],
      ],
    },
    control: { why: 'One pixel less is allowed.', given: { normalizedImageMaxPixels: 199 }, mustFail: ['stored'] },
  }),
]
