// How a piece of work ended, as a value to check. Plugins use these too, so this imports nothing.

export type Rejection = Error & { code?: number }

/** The error with which `work` rejects, or `undefined` if it succeeds: either is something to check. */
export function rejectionOf(work: Promise<unknown>): Promise<Rejection | undefined> {
  return work.then(
    () => undefined,
    (error: Rejection) => error,
  )
}

/** `ok`, or the code with which the work fails, or `error` if it has none. */
export async function codeOf(work: Promise<unknown> | (() => unknown)): Promise<string> {
  try {
    await (typeof work === 'function' ? work() : work)
    return 'ok'
  } catch (error) {
    return (error as { code?: string }).code ?? 'error'
  }
}

/** `ok`; or, if the work fails, the part of the message that matches, else the error's code, else its message. */
export async function outcome(work: () => unknown, words?: RegExp): Promise<string> {
  try {
    await work()
    return 'ok'
  } catch (error) {
    const { code, message } = error as { code?: string; message: string }
    return words?.exec(message)?.[0] ?? code ?? message
  }
}
