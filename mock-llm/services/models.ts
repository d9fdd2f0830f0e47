import type { Wire } from '../request.ts'
import type { Json } from '../wire/types.ts'

/** The models that DSH and the kit name by default. The mock answers as any other too. */
const LISTED = ['deepseek-flash', 'deepseek-v4-flash', 'deepseek-v4-pro', 'mock-model']

export function describeModel(wire: Wire, id: string): Json {
  return wire === 'chat'
    ? { id, object: 'model', created: 0, owned_by: 'dsh-kit' }
    : { id, type: 'model', display_name: id, created_at: new Date(0).toISOString() }
}

export function listModels(wire: Wire): Json[] {
  return LISTED.map((id) => describeModel(wire, id))
}
