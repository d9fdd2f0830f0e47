import type { Context } from '@deepseek-ai/cordis'
import { actInside } from '../../support/trials/inside.ts'
import { settingsTrial as trial } from './boot.ts'

export default trial({
  id: 'settings/credential-folder',
  claim: 'Missing folders of the credentials file are made for their owner alone, and a stopped store saves nothing.',
  source: 'packages/credentials/credentials-local/README.md',
  given: { isThere: false },
  act: actInside(async ({ ctx, services, files, outcome }, { isThere, folder }) => {
    if (isThere) files.mkdirSync(`${folder}/a/b`, { recursive: true, mode: 0o750 })
    const apart = ctx.isolate('credentials')
    const plugin: (ctx: Context, config: object) => void = Object.getPrototypeOf(services.credentials).constructor
    const fiber = await apart.plugin(plugin, { path: `${folder}/a/b/keys.yaml`, watch: false })
    const store = apart.get('credentials')
    await store?.set('TIDE' as never, 'high')
    await fiber.dispose()
    return {
      modes: ['a', 'a/b', 'a/b/keys.yaml'].map((name) =>
        (files.statSync(`${folder}/${name}`).mode & 0o7777).toString(8),
      ),
      stopped: await outcome(() => store?.set('TIDE' as never, 'low'), /disposed/),
    }
  }),
  expected: { modes: ['700', '700', '600'], stopped: 'disposed' },
  control: { why: 'The folders are there already.', given: { isThere: true }, mustFail: ['modes'] },
})
