const TERMINAL_TICK_MS = 250
const LOG_TICK_MS = 5000

/** Names the step that an install has reached. */
export type Report = (step: string) => void

/** Says on stderr what is being installed, how long it is taking, and when it is done. */
export async function withProgress<Value>(what: string, work: (report: Report) => Promise<Value>): Promise<Value> {
  const { stderr } = process
  const startedAt = Date.now()
  const elapsed = (): string => `${Math.round((Date.now() - startedAt) / 1000)} s`
  stderr.write(`dsh-kit: installing ${what}, once.\n`)
  let step = ''
  const state = (): string => [elapsed(), step].filter(Boolean).join(', ')
  const tick = (): void =>
    void stderr.write(stderr.isTTY ? `\r\u001B[K  ${state()}` : `dsh-kit: still installing (${state()}).\n`)
  const timer = setInterval(tick, stderr.isTTY ? TERMINAL_TICK_MS : LOG_TICK_MS)
  const value = await work((reached) => void (step = reached)).finally(() => {
    clearInterval(timer)
    if (stderr.isTTY) stderr.write('\r\u001B[K')
  })
  stderr.write(`dsh-kit: installed in ${elapsed()}.\n`)
  return value
}
