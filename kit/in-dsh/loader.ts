// Tells a row when the boot is over. These are no promises, because the loader waits for each `apply`,
// so an `apply` that awaited one would hang. After a failed boot the launcher reports the cause and exits.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'

export const ACTIVE = 2

/** Time for a launcher that gives no sign of a finished boot to end a failed one. */
const VERDICT_MS = 3000

/** Calls back once every row has loaded, unless the boot was rolled back. Some may be pending, and on 0.2 failed. */
export function afterLoad(ctx: Context, callback: () => void): void {
  ctx
    .get('loader')
    ?.await()
    .then(
      // A failed row makes the loader remove all rows, this one too, and its wait then ends with no error.
      () => ctx.fiber.state === ACTIVE && callback(),
      () => {},
    )
}

/** Calls back once the launcher has let the boot stand, with or without some of its rows. */
export function afterBoot(ctx: Context, callback: () => void): void {
  afterLoad(ctx, () => {
    const launcher = ctx.get('appReady') as { onReady(listener: () => void): void } | undefined
    const rows = [...(ctx.get('loader')?.entries() ?? [])]
    if (launcher) launcher.onReady(callback)
    else if (rows.every(({ fiber, disabled }) => !fiber || disabled || fiber.state === ACTIVE)) callback()
    else setTimeout(() => ctx.fiber.state === ACTIVE && callback(), VERDICT_MS).unref()
  })
}
