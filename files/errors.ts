/** Bad usage or input: the user can mend it. The command exits 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
}

/** The machine or the runtime cannot do it. The command exits 3. */
export class EnvironmentError extends Error {
  override readonly name = 'EnvironmentError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
