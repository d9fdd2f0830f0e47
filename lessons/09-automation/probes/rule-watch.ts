// Prints what becomes of a webhook rule that starts no session. DSH keeps quiet about a null, and only logs an error.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-webhook'

export const inject = ['webhookRuntime']

export function apply(ctx: Context): void {
  ctx.logger.exporter({
    levels: { default: 2 },
    export: ({ args }) => String(args[0]).startsWith('webhook: ') && console.error(...args),
  })

  const runtime: Context['webhookRuntime'] = Object.getPrototypeOf(ctx.webhookRuntime)
  const { register } = runtime
  runtime.register = function (rule) {
    return register.call(this, {
      ...rule,
      run(delivery, ...rest) {
        const request = rule.run(delivery as never, ...rest)
        const tell = (value: unknown): unknown => value ?? console.error(`delivery="${delivery.deliveryId}" declined`)
        Promise.resolve(request).then(tell, () => {})
        return request
      },
    })
  }
  // The learner's row waits for this, so that it registers its rule with the method above.
  ctx.provide('ruleWatch', true)
}
