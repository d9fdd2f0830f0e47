// A config with one field of each kind.
import Schema from '@deepseek-ai/schemastery'

export const Config: unknown = Schema.object({
  name: Schema.string()
    .min(1)
    .pattern(/^[A-Z]\w*$/)
    .description('The port.')
    .required(),
  key: Schema.string().role('secret'),
  berths: Schema.number().step(1).min(1).max(9).default(2),
  depth: Schema.number().step(5),
  open: Schema.boolean().default(true),
  ships: Schema.array(Schema.string().required()).max(3),
  fees: Schema.dict(Schema.number().required()),
  place: Schema.tuple([Schema.number().required()]).default([0]),
  tide: Schema.union(['high', 'low']),
})

export function apply(): void {}
