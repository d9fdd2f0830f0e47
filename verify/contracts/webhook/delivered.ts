import { callTool, defineScene, type SessionLog } from 'dsh-kit'
import type { ModelRequest } from 'dsh-kit/mock-llm'
import { insert } from '../../support/core/rows.ts'
import { knock, KNOCKS, moreRoutes } from './knocks.ts'
import type { Payload } from './plugins/rules.ts'
import { deliveryOf, Receiver, SECRET, signatureOf, WITH_WEBHOOKS } from './receiver.ts'

export const open: Payload = { action: 'open' }
const write = (file: string, permissionPreset: string): Payload => ({
  ...open,
  request: { prompt: `Write ${file}`, permissionPreset },
})

/** Requests that the route should refuse, deliveries that should each make a session or none, and what came of them. */
export const delivered = defineScene({
  setup: {
    ...WITH_WEBHOOKS,
    model: ({ user, results }) =>
      user.startsWith('Write ') && results.length === 0
        ? callTool('write', { file_path: user.slice('Write '.length), content: 'x' })
        : 'Triaged.',
  },
  given: {
    secret: SECRET,
    strangersSecret: 'guess',
    repeatedId: 'twice',
    ignored: { action: 'ignore' } as Payload,
    preset: 'read-only',
    signed: open,
    ...KNOCKS,
    custom: { agentPreset: 'minimal', maxTokens: 777 },
  },
  async play({ dsh, given, line }) {
    const receiver = await Receiver.start(dsh, { patches: [insert(...moreRoutes(given))] })
    const knocks = await knock(dsh, receiver, given)
    const statuses = {
      unsigned: await receiver.deliver('unsigned', open, { headers: { 'x-hub-signature-256': undefined } }),
      wrongSecret: await receiver.deliver('wrong-secret', open, { secret: given.strangersSecret }),
      otherBody: await receiver.deliver('other-body', open, { headers: { 'x-hub-signature-256': signatureOf('{}') } }),
      ignored: await receiver.deliver('ignored', given.ignored),
      signed: await receiver.deliver('signed', given.signed, { secret: given.secret }),
      repeated: [await receiver.deliver('twice', open), await receiver.deliver(given.repeatedId, open)],
    }
    await receiver.deliver('barred', write('barred.txt', given.preset))
    await receiver.deliver('allowed', write('allowed.txt', 'workspace-write'))
    const { agentPreset, maxTokens } = given.custom
    const model = { ...line.adapters[line.stockWire].selection, maxTokens }
    await receiver.deliver('custom', { ...open, request: { agentPreset, model } })
    await receiver.settled()
    const logs = await receiver.stop()
    return {
      knocks,
      statuses,
      stdout: receiver.web.process.stdout,
      sessionsOf: (id: string | undefined): SessionLog[] => logs.filter((log) => deliveryOf(log) === id),
      requestOf: (id: string): ModelRequest | undefined =>
        dsh.model.requests.find(({ user }) => user === `Triage ${id}.`),
      ran: receiver.noted('ran'),
      warnings: receiver.noted('warning'),
      written: ['barred.txt', 'allowed.txt'].filter((file) => dsh.workspace.has(`project/${file}`)),
      project: dsh.workspace.at('project'),
    }
  },
})
