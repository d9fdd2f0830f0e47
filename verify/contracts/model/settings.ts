// One process whose adapter is configured as a user might, with DSH's own pauses between retries.
import { createHash } from 'node:crypto'
import { callTool, defineContract, defineScene, type Setup } from 'dsh-kit'
import { logged, sessionEach, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
  'base64',
)

function configured(inputModalities: string[], settings: object): Setup {
  return ({ adapters, stockWire }) => ({
    profile: 'bare',
    rows: ['sandbox-policy', 'fs-sandbox', 'tool-fs', 'attachment-local'],
    files: { 'dot.png': DOT },
    adapterConfig: { models: [{ id: adapters[stockWire].selection.model, inputModalities }], ...settings },
  })
}

const settings = { reasoningEffort: 'off', maxTokens: 4321, retryPolicy: { mode: 'normal' } }

const scene = defineScene({
  setup: configured(['text', 'image'], settings),
  given: { looking: thenDone(callTool('read_image', { file_path: 'dot.png' })), busy: thenDone({ status: 503 }) },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'model/adapter-settings',
    claim: "The stock adapter's `maxTokens` is each request's limit, and `reasoningEffort: off` turns thinking off.",
    source,
    scene,
    judge({ seen: { looking }, check }) {
      check('limit').equal(looking.requests[0]?.maxTokens, 4321)
      check('thinking').equal(looking.requests[0]?.params.thinking, { type: 'disabled' })
    },
    control: { why: 'Neither is set.', setup: { adapterConfig: {} }, mustFail: ['limit', 'thinking'] },
  }),

  defineContract({
    id: 'model/default-pause',
    claim: 'By default the first retry comes after half a second, give or take a tenth.',
    source: 'packages/llm/llm-retry/README.md',
    scene,
    judge({ seen: { busy }, check }) {
      const [pause = 0] = logged(busy, 'llm/retry', 'delayMs') as number[]
      check('pause').holds(pause >= 450 && pause <= 550, 'from 450 to 550 ms', pause)
      check('final').equal(busy.final, 'Done.')
    },
    control: { why: 'The pause is set to 1 ms.', setup: { adapterConfig: {} }, mustFail: ['pause'] },
  }),

  defineContract({
    id: 'model/image',
    claim: {
      '0.2': "An image that the model reads is uploaded to the provider's files, and the next request refers to it.",
      '0.1': 'An image that the model reads is sent inline in the next request.',
    },
    source,
    scene,
    judge({ seen: { looking }, check, line }) {
      const images = looking.requests[1]?.messages.flatMap((message) => message.images ?? [])
      const isSame = (sha256?: string): boolean => sha256 === createHash('sha256').update(DOT).digest('hex')
      check('image').equal(
        images?.map(({ mediaType, sha256, fileId }) => [mediaType, isSame(sha256), fileId ? 'uploaded' : 'inline']),
        [['image/png', true, line.pick({ '0.2': 'uploaded', '0.1': 'inline' })]],
      )
      check('final').equal(looking.final, 'Done.')
    },
    control: { why: 'The model takes only text.', setup: configured(['text'], settings), mustFail: ['image'] },
  }),
]
