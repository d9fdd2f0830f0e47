import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { settingsTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'settings/adapter-changes-live',
    claim: 'Saved limits and retries of the stock adapter are in force without a restart, until they are reset.',
    source: 'packages/llm/llm-deepseek/README.md',
    given: { maxRetries: 2 },
    act: actInside(async ({ services, soon }, { maxRetries }) => {
      const { llm, settings }: Data = services
      const provider = 'deepseek-official'
      const { settingsNs } = llm.listConfigurableProviders().find((one: Data) => one.provider === provider)
      const retries = (): number => llm.providerRetryPolicy(provider).maxRetries
      const inForce = async (save: Promise<void>, before: number): Promise<unknown[]> => {
        await save
        await soon(() => retries() !== before)
        return [retries(), (await llm.resolveModelInfo(provider, 'any')).defaultMaxTokens]
      }
      const patch = { maxTokens: 77, retryPolicy: { mode: 'normal', maxRetries } }
      return {
        saved: await inForce(settings.update(settingsNs, patch), 5),
        reset: await inForce(settings.replace(settingsNs, {}), maxRetries),
      }
    }),
    expected: { saved: [2, 77], reset: [5, 256_000] },
    control: { why: 'Another count is saved.', given: { maxRetries: 3 }, mustFail: ['saved'] },
  }),

  trial({
    id: 'settings/provider-added-live',
    claim:
      'A saved provider can be used without a restart, and is gone once it is removed. One that could not work is not saved.',
    source: 'packages/llm/llm-pi-ai/README.md',
    given: { flaw: { models: [] } as object },
    act: actInside(async ({ services, soon, outcome }, { flaw }) => {
      const { llm, settings }: Data = services
      const entryOf = (id: string): Data =>
        llm.listConfigurableProviders().find(({ provider }: Data) => provider === id)
      const nameOf = (): unknown => llm.listProviders().find(({ id }: Data) => id === 'mine')?.name
      const { settingsNs } = entryOf('groq')
      // Nothing is sent to it.
      const mine = {
        displayName: 'Mine',
        api: 'openai-completions',
        baseURL: 'http://a.invalid',
        models: [{ id: 'a' }],
      }
      const save = (more: object): Promise<void> =>
        settings.update(settingsNs, { providers: { mine: { ...mine, ...more } } })
      const isRefused = (await outcome(() => save(flaw))) !== 'ok'
      await save({})
      await soon(nameOf)
      const added = [nameOf(), entryOf('mine').settingsPath, (await llm.resolveModelInfo('mine', 'a')).id]
      await save({ displayName: 'Renamed' })
      await soon(() => nameOf() !== 'Mine')
      const renamed = nameOf()
      await settings.replace(settingsNs, {})
      await soon(() => !nameOf())
      return { refused: isRefused, added, renamed, removed: [nameOf(), entryOf('mine')] }
    }),
    expected: { refused: true, added: ['Mine', ['providers', 'mine'], 'a'], renamed: 'Renamed', removed: [null, null] },
    control: { why: 'The first is sound.', given: { flaw: {} }, mustFail: ['refused'] },
  }),
]
