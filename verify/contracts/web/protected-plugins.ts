import type { Data } from '../../support/trials/plugin-desk.ts'
import { manage, managerTrial } from './manager.ts'

export default [
  managerTrial({
    id: 'web/protected-plugins',
    claim: 'The plugins that the page needs in order to switch one back on are marked as read-only, and no others.',
    source: 'packages/boot/plugin-manager/README.md',
    given: { reason: 'management-required' },
    async act(client, { reason }) {
      const rows = (await manage<Data[]>(client, 'listPlugins', {})).filter(
        ({ readOnlyReason }) => readOnlyReason === reason,
      )
      return { names: rows.map(({ moduleName }) => moduleName.replace(/^@deepseek-ai\/(dsh-)?/, '')).toSorted() }
    },
    expected: {
      names: `api-gateway api-remote-access api-remotes client-connection client-modules client-ui-plugin-manager
        client-ui-settings-plugin-inventory cordis-plugin-timer hmr host-plugin-inventory host-webserver plugin-manager
        tools typert-registry`.split(/\s+/),
    },
    control: { why: 'Another reason is looked for.', given: { reason: 'unaddressable' }, mustFail: ['names'] },
  }),
]
