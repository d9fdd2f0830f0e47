// Webhook rules that do what the payload's `action` says, and note all that happens in a file of JSON lines.
import { once } from 'node:events'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-session'
import {
  type VerifiedWebhookDelivery,
  type WebhookRule,
  WebhookRuleId,
  type WebhookSessionRequest,
} from '@deepseek-ai/dsh-webhook'

export interface Payload {
  action: 'open' | 'ignore' | 'throw' | 'tamper' | 'wait' | 'dispose'
  /** For `open`: replaces these fields of the session request. */
  request?: Partial<WebhookSessionRequest>
  issue?: { title: string }
}

export interface Note {
  what: 'ran' | 'asked' | 'witnessed' | 'foreign' | 'unchangeable' | 'aborted' | 'disposed' | 'warning' | 'turn-end'
  /** The delivery's id, a warning's text, or a session's id. */
  of: string
  delivery?: VerifiedWebhookDelivery
}

export const name = 'webhook-rules'
export const inject = ['webhookRuntime']

export function apply(ctx: Context, { notes }: { notes: string }): void {
  const note = (entry: Note): void => appendFileSync(notes, `${JSON.stringify(entry)}\n`)
  const register = (id: string, kind: string, run: WebhookRule['run']): (() => Promise<void>) =>
    ctx.webhookRuntime.register({ id: WebhookRuleId(id), kind, run })

  const disposeTriage = register('triage', 'github', async (delivery, signal) => {
    const { deliveryId: of } = delivery
    const { action, request, issue = {} } = payloadOf(delivery)
    note({ what: 'ran', of })
    console.log(`Triage has ${of}.`)
    if (action === 'throw') throw new Error('the rule broke')
    if (action === 'tamper' && !Reflect.set(issue, 'title', 'Changed')) note({ what: 'unchangeable', of })
    if (action === 'wait') {
      await once(signal, 'abort')
      // A disposal that did not wait for this call would be noted first.
      await pause(1)
      note({ what: 'aborted', of })
    }
    if (action !== 'open' && action !== 'wait') return null
    if (!signal.aborted) note({ what: 'asked', of })
    const session = {
      title: `Issue ${of}`,
      prompt: `Triage ${of}.`,
      agentPreset: 'standard',
      permissionPreset: 'read-only',
    }
    return { workspacePath: join(process.cwd(), 'project'), ...session, ...request }
  })

  register('witness', 'github', (delivery) => {
    const { deliveryId: of } = delivery
    note({ what: 'witnessed', of, delivery })
    if (payloadOf(delivery).action === 'dispose') void disposeTriage().then(() => note({ what: 'disposed', of }))
    return null
  })

  register('foreign', 'gitlab', ({ deliveryId: of }) => {
    note({ what: 'foreign', of })
    return null
  })

  // A failed rule is only a warning of the logger, and no shipped row prints those.
  ctx.logger.exporter({
    levels: { default: 2 },
    export({ type, args }) {
      if (type === 'warn' && String(args[0]).startsWith('webhook')) note({ what: 'warning', of: args.join(' ') })
    },
  })
  ctx.on('session/event', ({ id }, { type }) => {
    if (type === 'turn/end') note({ what: 'turn-end', of: id })
  })
}

function payloadOf({ event }: VerifiedWebhookDelivery): Payload {
  return (event as unknown as { payload: Payload }).payload
}
