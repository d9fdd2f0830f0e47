import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/boot/app-boot/README.md'

export default [
  trial({
    id: 'composition/schema-limits',
    claim:
      'What JSON Schema cannot say of a config is left out and reported, so that an editor refuses nothing that the plugin takes. What it can say is kept.',
    source,
    needs: ['config-schema'],
    given: { flags: 'i' },
    act: actInside<Data, { flags: string }>(async ({ load, services }, { flags }) => {
      const { default: z }: Data = await services.loader.import('@deepseek-ai/schemastery')
      const project = await ((await load('app-boot' as never)) as Data).createConfigProjector()
      const schemas = {
        pattern: z.string().pattern(/^a+.*$/),
        flagged: z.string().pattern(new RegExp('a', flags)),
        negated: z.string().pattern(/^[^a]$/),
        longest: z.string().max(3),
        shortest: z.string().min(2),
        fraction: z.number().step(0.5),
        offset: z.number().min(1).step(2),
        items: z.array(z.any()).min(2),
        transformed: z.transform(z.string(), Number),
        loose: z.number().loose(),
        keys: z.dict(z.any(), z.string().pattern(/^k/)),
      }
      const entries = Object.entries(schemas).map(([name, schema]) => {
        const { schema: projected, limitations } = project(schema.required(), name)
        const words = JSON.stringify(projected.anyOf[0]).match(
          /"(pattern|m..Length|multipleOf|minimum|minItems)":[^,}]*/g,
        )
        return [name, [...(words ?? []), ...(limitations.length > 0 ? ['reported'] : [])].join(' ').replaceAll('"', '')]
      })
      const tree: Data = z.object({ name: z.string().required(), below: z.array(z.lazy(() => tree)) })
      const optional = [z.object({ a: z.number() }), z.object({ a: z.number().required() }), z.string().required()]
      return {
        kept: Object.fromEntries(entries),
        recursive: Object.keys(project(tree, 'tree').definitions).length > 0,
        optional: optional.map((schema) => project(schema, 'any').acceptsMissing),
      }
    }),
    expected: {
      kept: {
        pattern: 'pattern:^a+.*$',
        flagged: 'reported',
        negated: 'reported',
        longest: 'maxLength:3 reported',
        shortest: 'reported',
        fraction: 'reported',
        offset: 'minimum:1 reported',
        items: 'minItems:2',
        transformed: 'reported',
        loose: 'reported',
        keys: 'pattern:^k',
      },
      recursive: true,
      optional: [true, false, false],
    },
    control: { why: 'The pattern has no flag.', given: { flags: '' }, mustFail: ['kept'] },
  }),
]
