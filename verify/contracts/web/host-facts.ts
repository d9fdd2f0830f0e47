import { realpathSync } from 'node:fs'
import { appTrial as trial } from './boot.ts'
import type { Frame } from './sockets.ts'

export default trial({
  id: 'web/host-facts',
  claim:
    "The page is told the server's folder, the user's home, the default model, and which provider is active with which settings.",
  source: 'packages/host/apiproxy/README.md',
  needs: ['web', 'web-api-proxy'],
  given: { provider: 'deepseek-official' },
  async act({ web, dsh }, { provider }) {
    const host = await web.api<Frame>('host.describe')
    const { providers } = await web.api<{ providers: Frame[] }>('llm.providers')
    const { settingsNs, settingsPath } = providers.find((one) => one.provider === provider) ?? ({} as Frame)
    return {
      folders: [host.cwd === realpathSync(dsh.workspace.path), host.home === dsh.userHome.path],
      model: [host.provider, host.model],
      active: providers.filter(({ active }) => active).map((one) => one.provider),
      settings: [settingsNs, settingsPath],
    }
  },
  expected: {
    folders: [true, true],
    model: ['deepseek-official', 'deepseek-v4-flash'],
    active: ['deepseek-official'],
    settings: ['llm-deepseek', []],
  },
  control: { why: 'Another provider is looked for.', given: { provider: 'unknown' }, mustFail: ['settings'] },
})
