// What an add-on of one release needs in order to run on another. Each shim acts only where this DSH lacks the thing,
// and only the add-on sees it: a user's plugin that made the same call must fail here as it would for its users.
import type { Context } from '@deepseek-ai/cordis'

export interface Shim {
  addOns: string[]
  /** What it supplies, for reports. */
  words: string
  /** The names under which the module exports the one value that is replaced. */
  replaces: { module: string; exports: [string, ...string[]] }
  /** `used` is to be called once the shim is known to be needed. `load` gives a package as the add-on finds it. */
  make(real: never, used: () => void, load: (name: string) => Record<string, unknown>): unknown
}

interface Shell {
  resolve(request: unknown): unknown
  run?(spec: unknown): Promise<unknown>
  execute(spec: unknown): Promise<{ result(): unknown }>
}

interface Message {
  source: { kind: string; plugin?: string }
}

const WEBHOOK = '@deepseek-ai/dsh-webhook'
const BRIDGES = ['@deepseek-ai/dsh-hooks-claude-code', '@deepseek-ai/dsh-hooks-codex']

/** The first session format that refuses a message whose source is of the kind `plugin`. */
const PRODUCER_KINDS_SINCE = 4

export const SHIMS: Shim[] = [
  {
    addOns: [WEBHOOK],
    words: 'brandString, an identity function',
    replaces: { module: '@deepseek-ai/dsh-brand', exports: ['brandString'] },
    make(real: unknown, used) {
      if (!real) used()
      return real ?? ((value: string): string => value)
    },
  },
  {
    addOns: [WEBHOOK],
    words: 'agentPresets.standingKeyFor, which does nothing',
    replaces: { module: WEBHOOK, exports: ['WebhookRuntime', 'default'] },
    make: (Real: new (ctx: Context) => { selfCtx: Context }, used) =>
      class WebhookRuntime extends Real {
        constructor(ctx: Context) {
          super(ctx)
          const presets = ctx.get('agentPresets') as object
          if ('standingKeyFor' in presets) return
          used()
          const agentPresets = new Proxy(presets, {
            get: (real, key) => (key === 'standingKeyFor' ? async (): Promise<void> => {} : Reflect.get(real, key)),
          })
          this.selfCtx = ctx.extend({ agentPresets })
        }
      },
  },
  {
    addOns: BRIDGES,
    words: 'shell.run, made of shell.execute',
    replaces: { module: '@deepseek-ai/dsh-hook-protocol', exports: ['runHook'] },
    make:
      (runHook: (shell: Partial<Shell>, ...rest: unknown[]) => unknown, used) =>
      (shell: Shell, ...rest: unknown[]): unknown => {
        if (shell.run) return runHook(shell, ...rest)
        used()
        const run = async (spec: unknown): Promise<unknown> => (await shell.execute(spec)).result()
        return runHook({ resolve: (request) => shell.resolve(request), run }, ...rest)
      },
  },
  {
    addOns: BRIDGES,
    words: "the bridge's name as the source of its messages",
    replaces: { module: '@deepseek-ai/dsh-llm', exports: ['createUserMessage'] },
    make: (create: (message: Message) => unknown, used, load) => (message: Message) => {
      const { kind, plugin } = message.source
      const { SESSION_FORMAT_VERSION: format } = load('@deepseek-ai/dsh-session')
      if (kind !== 'plugin' || !plugin || !(Number(format) >= PRODUCER_KINDS_SINCE)) return create(message)
      used()
      return create({ ...message, source: { kind: plugin } })
    },
  },
]
