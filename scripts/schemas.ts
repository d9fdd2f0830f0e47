// Writes schemas/ from the validators, and the page of findings from their codes. A test fails when the files are stale.
import { join } from 'node:path'
import { z } from 'zod'
import { writeText } from '../files/files.ts'
import { resultsSchema } from '../kit/report/results.ts'
import { scenarioFileSchema } from '../kit/testing/scenario/schema.ts'
import { scriptSchema } from '../mock-llm/script/schema.ts'
import { baselineSchema } from '../verify/baseline.ts'
import { FINDINGS_PAGE, findingsPage } from './findings-page.ts'

const VALIDATORS = {
  script: scriptSchema,
  scenario: scenarioFileSchema,
  baseline: baselineSchema,
  results: resultsSchema,
}

const folder = process.argv[2] ?? join(import.meta.dirname, '..', 'schemas')
for (const [name, validator] of Object.entries(VALIDATORS)) {
  const schema = z.toJSONSchema(validator, {
    io: 'input',
    target: 'draft-7',
    reused: 'ref',
    unrepresentable: 'any',
    override({ jsonSchema, path }) {
      // The readers take a number or boolean as the text that was typed, so an editor should not flag one.
      const isFreeText =
        jsonSchema.type === 'string' && !jsonSchema.enum && !jsonSchema.const && !path.includes('propertyNames')
      if (isFreeText && name !== 'results') Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] })
    },
  })
  writeText(
    join(folder, `${name}.schema.json`),
    `${JSON.stringify({ title: `dsh-kit ${name}`, ...schema }, null, 2)}\n`,
  )
}
if (process.argv[2] === undefined) writeText(join(folder, '..', FINDINGS_PAGE), findingsPage())
