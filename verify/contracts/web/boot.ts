import type { Context } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { Client } from './client.ts'
import { CrowdedClient } from './crowded.ts'

export async function startClients({ dsh, line }: Context<object>, Kind = Client): Promise<(name: string) => Client> {
  const web = await dsh.web()
  return (name) => {
    const client = new Kind(dsh, web, line, name)
    client.script()
    return client
  }
}

/** The stock web app. As over SSH, it picks folders itself and opens no dialog on a desktop. */
export const appTrial = trialsOn({
  setup: { env: { SSH_TTY: 'none' }, patches: [insert(pluginRow('web/values'), pluginRow('web/rest'))] },
  needs: ['web'],
  start: (context) => startClients(context, CrowdedClient),
})

/** The web app with plugins of ours, with search switched on, and with one model that sees images and one that does not. */
export const extendedTrial = trialsOn({
  setup: (line) => ({
    adapterConfig: {
      models: [
        { id: line.adapters[line.stockWire].selection.model, inputModalities: ['text', 'image'] },
        { id: 'blind' },
      ],
    },
    patches: [
      insert(pluginRow('web/routes'), pluginRow('web/guests'), pluginRow('web/rest')),
      INSIDE,
      [{ id: 'session-query-sqlite', config: { path: ':memory:', openAt: 'first-search' } }],
    ],
  }),
  needs: ['web'],
  start: (context) => startClients(context, CrowdedClient),
})
