// Defaults that are too large or too slow to reach in a run, as each plugin's exported schema fills them in.
import { ADAPTER, type Data, type PluginDesk } from '../../support/trials/plugin-desk.ts'
import { adapterTrial, generalTrial } from './boot.ts'
import { returned } from './probes.ts'

const MIB = 1024 * 1024

/** The value of an expression over a package's exports, which it calls `own`. */
function computed(desk: PluginDesk, name: string, expression: string): Promise<Data> {
  return returned(desk, [], `return ${expression}`, `import * as own from '${name}'`)
}

export default [
  adapterTrial({
    id: 'model/stock-defaults',
    claim: {
      '0.2':
        "By default the stock adapter uses DeepSeek's API over HTTPS, waits 5 minutes for a stream, and sends up to 600 images of 128 MiB.",
      '0.1':
        "By default the stock adapter uses DeepSeek's API over HTTPS, waits 5 minutes for a stream, and sends up to 20 MiB of images.",
    },
    source: 'packages/llm/llm-deepseek/README.md',
    given: { config: {} },
    async act(desk, { config }) {
      const resolve = `own.resolveAdapterOptions((own.plainOptions ?? Object)(own.Config(${JSON.stringify(config)})))`
      const options = await computed(desk, desk.line.adapters[desk.line.stockWire].package, resolve)
      return {
        connection: [options.baseURL, options.apiKeyEnv, options.streamIdleTimeoutMs],
        images: Object.fromEntries(Object.entries(options).filter(([key]) => /image|file/i.test(key))),
      }
    },
    expected: (line) => ({
      connection: [
        `https://api.deepseek.com${line.pick({ '0.2': '/anthropic', '0.1': '' })}`,
        'DEEPSEEK_API_KEY',
        300_000,
      ],
      images: line.pick({
        '0.2': {
          maxRequestFilesBytes: 128 * MIB,
          maxInlineRequestImageBytes: 20 * MIB,
          maxImagesPerRequest: 600,
          imageOffloadByteQuantum: 64 * MIB,
          inlineImageOffloadByteQuantum: 10 * MIB,
          imageOffloadCountQuantum: 20,
          filesApiTimeoutMs: 60_000,
          filePolicy: { expiresAfterSeconds: 604_800, refreshMarginSeconds: 3600, quotaCleanupBatch: 100 },
        },
        '0.1': { maxRequestImageBytes: 20 * MIB },
      }),
    }),
    control: { why: 'The wait is set.', given: { config: { streamIdleTimeoutMs: 9 } }, mustFail: ['connection'] },
  }),

  adapterTrial({
    id: 'model/bad-image-budgets',
    claim:
      'The stock adapter does not load if it would drop more images than a request holds, or renew an upload before it is made.',
    source: 'packages/llm/llm-deepseek/README.md',
    needs: ['image-normalizing'],
    given: { over: 1 },
    async act(desk, { over }) {
      const configs = (extra: number): object[] => [
        { maxImagesPerRequest: 5, imageOffloadCountQuantum: 5 + extra },
        { maxRequestFilesBytes: 5, imageOffloadByteQuantum: 5 + extra },
        { maxInlineRequestImageBytes: 5, inlineImageOffloadByteQuantum: 5 + extra },
        { fileExpiresAfterSeconds: 3600, fileRefreshMarginSeconds: 3599 + extra },
      ]
      return { at: await desk.accepts(ADAPTER, configs(0)), over: await desk.accepts(ADAPTER, configs(over)) }
    },
    expected: { at: Array(4).fill(true), over: Array(4).fill(false) },
    control: { why: 'Each is within its limit.', given: { over: 0 }, mustFail: ['over'] },
  }),

  generalTrial({
    id: 'model/general-defaults',
    claim: 'By default the general adapter waits 5 minutes for a stream, and sends up to 20 MiB of images.',
    source: 'packages/llm/llm-pi-ai/README.md',
    given: { mine: {} },
    async act(desk, providers) {
      const resolve = `((all) => all.get?.() ?? all)(own.Config(${JSON.stringify({ providers })}).providers).mine`
      const profile = await computed(desk, '@deepseek-ai/dsh-llm-pi-ai', resolve)
      return {
        limits: [profile.streamIdleTimeoutMs, profile.maxRequestImageBytes],
        'each-image': [profile.requestImagePixelBudget, profile.requestImageMaxBytes],
      }
    },
    expected: (line) => ({
      limits: [300_000, 20 * MIB],
      'each-image': line.pick({ '0.2': [2048 * 2048, MIB], '0.1': [undefined, undefined] }),
    }),
    control: { why: 'The wait is set.', given: { mine: { streamIdleTimeoutMs: 9 } }, mustFail: ['limits'] },
  }),
]
