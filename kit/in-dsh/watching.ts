import { report, type Sighting } from './settings.ts'

const told = new Set<string>()

/** Once each, since a warm process registers the same per-agent tools for every session. */
export function tell(sighting: Sighting): void {
  const key = JSON.stringify(sighting)
  if (!told.has(key)) report({ type: 'sighting', sighting })
  told.add(key)
}

/** Runs `around` in place of a method, and hands it the original call. Gives false if the method cannot be replaced. */
export function wrap<First = Record<string, unknown>>(
  holder: object,
  method: string,
  around: (first: First, call: () => unknown, args: unknown[]) => unknown,
): boolean {
  const original: unknown = Reflect.get(holder, method)
  if (typeof original !== 'function') return false
  const apply = (_target: unknown, self: unknown, args: unknown[]): unknown =>
    around(args[0] as First, () => original.apply(self, args), args)
  return Reflect.set(holder, method, new Proxy(original, { apply }))
}
